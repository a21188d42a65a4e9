import type { Passage } from "@agent-continuity/core/search/passages";

export interface SearchTables {
  /** An event is indexed once, under the branch that wrote it. Its last term is its session's. */
  passages: Passage & { session_id: string; branch_id: string };
  /** `state` is a `CursorState` as JSON. */
  cursors: { cursor_id: string; session_id: string; expires_at: Date; state: string };
}
