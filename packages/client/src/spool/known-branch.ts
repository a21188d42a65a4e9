import { idPattern, twinId } from "@agent-continuity/core/ids";
import type { Input } from "@agent-continuity/core/wire/contract";
import { pendingRecords } from "./pending.ts";

type Wanted = Pick<Input<"beginRun">, "session_id" | "branch">;

/** The branch of a run that is in the spool, or null where only the store can tell. */
export function knownBranch(home: string, { session_id, branch }: Wanted): string | null {
  if (branch !== undefined && idPattern("br").test(branch)) return branch;
  const isMain = branch === undefined ? hasOnlyMain(home, session_id) : branch === "main";
  return isMain ? twinId("br", session_id) : null;
}

/** A session that has not left the spool yet can have no branch that the spool does not show. */
function hasOnlyMain(home: string, sessionId: string): boolean {
  const operations = new Set<string>();
  for (const { record } of pendingRecords(home)) {
    if ("session_id" in record.input && record.input.session_id === sessionId) operations.add(record.operation);
  }
  return operations.has("createSession") && !operations.has("createBranch");
}
