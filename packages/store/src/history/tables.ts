import type { Tally } from "@agent-continuity/core/activity/tally";

interface OfBranch {
  session_id: string;
  branch_id: string;
}

/** Both are written with the search index, and reach as far as it does. */
export interface HistoryTables {
  activity: Omit<Tally, "minute" | "last_at"> & { session_id: string; minute: Date; last_at: Date };
  /** Leads from the hash of a file's name, or of a few of its lines, to the events that may have written it. */
  edit_keys: OfBranch & { position: number; key: number; project: string };
}
