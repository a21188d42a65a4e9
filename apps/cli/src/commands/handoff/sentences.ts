// What `continue` and `handoff` tell a person.
import type { Continuation } from "@agent-continuity/capture/handoff/plan-continuation";
import type { RecordedWork } from "@agent-continuity/capture/work/work";
import { plural } from "@agent-continuity/core/packet/age";
import { cutText, oneLine } from "@agent-continuity/core/text/cut";

const TITLE_CHARACTERS = 60;

export function sessionLabel({ session, reason }: Pick<Continuation, "session" | "reason">): string {
  const label = `${session.session_id} "${cutText(oneLine(session.title), TITLE_CHARACTERS)}"`;
  return reason === null ? label : `${label} (${reason})`;
}

export function appliedLines(applied: Continuation["applied"], verb: string): string[] {
  if (applied === null) return [];
  const { already_applied, commits, changed_files, root, withheld_files } = applied;
  const what = already_applied
    ? `The work is already in ${root}.`
    : `${verb} ${amount(commits, changed_files)} in ${root}.`;
  return [what, ...withheldLines(withheld_files)];
}

export function recordedLines(work: RecordedWork | null): string[] {
  if (work === null) return [];
  const what = work.sha256
    ? `Recorded ${amount(work.unpushed_commits, work.changed_files)}.`
    : "There is no local work to carry.";
  return [what, ...withheldLines(work.withheld_files)];
}

function amount(commits: number, files: string[]): string {
  return `${plural(commits, "commit")} and ${plural(files.length, "changed file")}`;
}

function withheldLines(files: string[]): string[] {
  return files.length === 0 ? [] : [`Left out, as holding a secret or another repository: ${files.join(", ")}.`];
}
