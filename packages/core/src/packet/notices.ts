import { nameOf } from "../checkpoint/attachments.ts";
import { readable } from "../checkpoint/quote.ts";
import type { Work } from "../checkpoint/work.ts";
import { plural } from "./age.ts";
import { commandTarget, type Situation } from "./situation.ts";

const SHORT_HASH = 8;
const MAX_LATE_BRANCHES = 3;

/** What a reader should know before starting, the most pressing first. */
export function noticesOf(work: Work | null, situation: Situation): string[] {
  const { notice, since, lease, lateBranches } = situation;
  const late = lateBranches.slice(-MAX_LATE_BRANCHES).map((name) => nameOf(name));
  return [
    notice && readable(notice),
    since !== undefined && `This covers what happened after #${since}.`,
    work && !situation.workInTree && headNotice(work, situation.headCommit),
    work?.toApply && !situation.workInTree && applyNotice(work, situation),
    work?.unrecorded && `The recorded work is older than the conversation: ${work.unrecorded}`,
    work && work.withheld.length > 0 && `Left out of the recorded work: ${work.withheld.join(", ")}.`,
    late.length > 0 && `Late records are on the side branch ${late.join(", ")}; read them with \`resume --branch\`.`,
    lease && `Leased to ${nameOf(lease.agent)} (${nameOf(lease.user)}) until ${lease.expires_at.slice(0, 16)}Z.`,
  ].filter((line) => typeof line === "string" && line !== "") as string[];
}

function headNotice({ headCommit }: Work, readersHead: string | undefined): string | null {
  if (!headCommit || !readersHead || headCommit.startsWith(readersHead)) return null;
  const [yours, theirs] = [nameOf(readersHead), headCommit].map((hash) => hash.slice(0, SHORT_HASH));
  return `Your HEAD (${yours}) differs from the one that the work was recorded on (${theirs}).`;
}

function applyNotice({ position, uncommittedFiles, unpushedCommits }: Work, situation: Situation): string {
  const what = [
    uncommittedFiles && plural(uncommittedFiles, "uncommitted file"),
    unpushedCommits > 0 && plural(unpushedCommits, "unpushed commit"),
    uncommittedFiles === null && "perhaps uncommitted files",
  ].filter(Boolean);
  const command = `agent-continuity work apply ${commandTarget(situation)}`;
  return `Work recorded at #${position}: ${what.join(", ") || "local changes"}. If this clone lacks it, \`${command}\` brings it.`;
}
