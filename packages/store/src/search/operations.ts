import { type CursorState, startCursor } from "@agent-continuity/core/expand/cursor";
import type { ExpandRequest } from "@agent-continuity/core/expand/expand";
import type { Output } from "@agent-continuity/core/wire/contract";
import type { Caller } from "../access/caller.ts";
import type { Handlers } from "../handlers.ts";
import { type Line, openLine } from "../log/read.ts";
import type { Store } from "../store.ts";
import { openCursor, saveCursor } from "./cursors.ts";
import { lineHistory } from "./line-history.ts";
import { searchSessions } from "./search-sessions.ts";

export const searchOperations: Handlers<"expand" | "expandCursor" | "search"> = {
  async expand(store, caller, request) {
    const line = await openLine(store.db, caller, request);
    const { branch_id, head_position: head } = line.branch;
    const cursor = startCursor({ session_id: request.session_id, branch_id, head });
    return expandLine(store, caller, { line, cursor }, request);
  },

  async expandCursor(store, caller, request) {
    return expandLine(store, caller, await openCursor(store, caller, request.cursor), request);
  },

  search: searchSessions,
};

async function expandLine(
  store: Store,
  caller: Caller,
  { line, cursor }: { line: Line; cursor: CursorState },
  request: ExpandRequest,
): Promise<Output<"expand">> {
  // These load the tokenizer, which would otherwise be a third of the daemon's start.
  const { expand } = await import("@agent-continuity/core/expand/expand");
  const { jsonPacket, packetText } = await import("@agent-continuity/core/expand/print");
  const { expansion, next } = await expand(lineHistory(store, line, cursor.shown), cursor, request);
  const nextId = await saveCursor(store, caller, next);
  if (request.format === "json") return jsonPacket(expansion, nextId);
  const { session_id, branch_id } = cursor;
  return { session_id, branch_id, cursor: nextId, text: packetText(expansion, nextId) };
}
