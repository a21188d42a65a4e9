import { filesIn } from "../hook/files.ts";
import { captureFolder } from "../hook/layout.ts";
import { noteFiles } from "../hook/notes.ts";
import { lastProblem, type Problem } from "../hook/problems.ts";
import { allConversations } from "../../ingest/conversations.ts";

export interface CaptureStatus {
  conversations: { agent: string; cwd: string; last_seen_at: string; unknown: number; damaged: number }[];
  /** Hooks' notes of work that is not recorded yet. */
  pending_notes: number;
  last_error: Omit<Problem, "subject"> | null;
}

export function captureStatus(home: string): CaptureStatus {
  const problem = lastProblem(home);
  return {
    conversations: allConversations(home).map(({ agent, cwd, seenAtMs, unknown = 0, damaged = 0 }) => {
      return { agent, cwd, last_seen_at: new Date(seenAtMs).toISOString(), unknown, damaged };
    }),
    pending_notes: filesIn(captureFolder(home, "lanes")).flatMap(noteFiles).length,
    last_error: problem && { at: problem.at, message: problem.message, hint: problem.hint },
  };
}
