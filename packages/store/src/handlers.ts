import type { Output, Request } from "@agent-continuity/core/wire/contract";
import type { Operation } from "@agent-continuity/core/wire/endpoints";
import type { Caller } from "./access/caller.ts";
import type { Store } from "./store.ts";

/** Carries out operations of the contract, for a request that is valid and a caller who has the role. */
export type Handlers<O extends Operation> = {
  [K in O]: (store: Store, caller: Caller, request: Request<K>) => Promise<Output<K>>;
};
