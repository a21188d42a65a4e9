import { allConversations } from "../../ingest/conversations.ts";
import { allNoteFiles } from "../hook/inbox.ts";
import { lastProblem, type Problem } from "../hook/problems.ts";

export interface CaptureStatus {
  conversations: { agent: string; cwd: string; last_seen_at: string }[];
  /** Hooks' notes of work that is not recorded yet. */
  pending_notes: number;
  last_error: Omit<Problem, "subject"> | null;
  /** Transcripts that vanished before their last turns were recorded. */
  lost_transcripts: { agent: string; file: string; session_id: string | null; noticed_at: string }[];
}

/** After this long a loss is history, and `doctor` would never be content again. */
const LOSS_SHOWN_MS = 14 * 86_400_000;

export function captureStatus(home: string): CaptureStatus {
  const problem = lastProblem(home);
  const all = allConversations(home);
  return {
    conversations: all.flatMap(({ agent, cwd, seenAtMs }) =>
      seenAtMs > 0 ? { agent, cwd, last_seen_at: new Date(seenAtMs).toISOString() } : [],
    ),
    pending_notes: allNoteFiles(home).length,
    last_error: problem && { at: problem.at, message: problem.message, hint: problem.hint },
    lost_transcripts: all.flatMap(({ agent, transcript: file = "", link, lostAtMs = 0 }) =>
      Date.now() - lostAtMs < LOSS_SHOWN_MS
        ? { agent, file, session_id: link?.session_id ?? null, noticed_at: new Date(lostAtMs).toISOString() }
        : [],
    ),
  };
}
