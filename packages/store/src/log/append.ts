import type { Run } from "@agent-continuity/core/session/run";
import type { Session } from "@agent-continuity/core/session/session";
import type { Request } from "@agent-continuity/core/wire/contract";
import type { Caller } from "../access/caller.ts";
import type { Head } from "./seal.ts";

export type Append = Request<"appendEvents"> & {
  caller: Caller;
  /** For one that is only offered to a group: asked about its session, run and head, at the epoch that the commit checks. */
  onlyIf?: (session: Session, run: Run, head: Head) => boolean;
};
