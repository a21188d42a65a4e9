import type { Output, Request } from "@agent-continuity/core/wire/contract";
import type { Operation } from "@agent-continuity/core/wire/endpoints";
import type { Caller } from "./access/caller.ts";
import type { Blob } from "./attachments/blobs.ts";
import type { StoredContent } from "./attachments/stored-content.ts";
import type { Store } from "./store.ts";

/** Inside the server, `content_base64` may take a form that spares it the whole text. */
type WithContent<Fields, Form> = { [K in keyof Fields]: K extends "content_base64" ? Fields[K] | Form : Fields[K] };

/** Carries out operations of the contract, for a request that is valid and a caller who has the role. */
export type Handlers<O extends Operation> = {
  [K in O]: (
    store: Store,
    caller: Caller,
    request: WithContent<Request<K>, Blob>,
  ) => Promise<WithContent<Output<K>, StoredContent>>;
};
