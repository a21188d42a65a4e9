// What `continue`, `handoff` and `work` tell a person.
import type { Continuation } from "@agent-continuity/capture/handoff/continuation";
import type { SentWork } from "@agent-continuity/capture/work/send-work";
import type { Whereabouts } from "@agent-continuity/capture/work/whereabouts";
import type { LeftOut, WorkspaceState } from "@agent-continuity/core/events/attachment-bodies";
import { plural } from "@agent-continuity/core/packet/age";
import { cutText, oneLine } from "@agent-continuity/core/text/cut";

const TITLE_CHARACTERS = 60;

const REASONS: Record<LeftOut["kind"], string> = {
  secret: "is a credential, or holds a secret",
  erased: "holds text that was erased from this session",
  excluded: "was excluded",
  submodule: "is a submodule whose own work did not travel",
  repository: "is another repository",
  lfs_content: "is a Git LFS pointer whose content did not travel",
};

export interface FileLeftOut {
  path: string;
  kind: LeftOut["kind"] | "installed" | "unknown";
  reason: string;
}

export function sessionLabel({ session, reason }: Pick<Continuation, "session" | "reason">): string {
  const label = `${session.session_id} "${cutText(oneLine(session.title), TITLE_CHARACTERS)}"`;
  return reason === null ? label : `${label} (${reason})`;
}

export function placeLabel({ work_tree, folder, git_branch }: Whereabouts): string {
  const where = folder === "" ? work_tree : `${work_tree}/${folder}`;
  return `${where}, ${git_branch === null ? "with a detached HEAD" : `on the git branch ${git_branch}`}`;
}

export function appliedLines(applied: Continuation["applied"], dryRun: boolean): string[] {
  if (applied === null) return [];
  const { already_applied, commits, changed_files, root, git_branch, moved_submodules, lfs_pointers } = applied;
  if (!("position" in applied))
    return [`${dryRun ? "Would switch" : "Switched"} ${root} to the git branch ${git_branch}.`];
  const where = placeLabel({ work_tree: root, folder: "", git_branch });
  const leftOut = leftOutOf(applied);
  const pointers = lfs_pointers.filter((name) => !leftOut.some(({ path }) => path === name));
  const what = commits + changed_files.length === 0 ? "the work" : amount(commits, changed_files);
  return [
    already_applied ? `The work is already in ${where}.` : `${dryRun ? "Would apply" : "Applied"} ${what} in ${where}.`,
    // What the tree's own work leaves out is still there.
    ...(already_applied && applied.position === null ? [] : leftOut.map(leftOutLine)),
    ...pointers.map((name) => `${name} is only a Git LFS pointer: try \`git lfs pull\`.`),
    ...moved_submodules.map(
      (name) => `The submodule ${name} is at another commit: run \`git submodule update --init\`.`,
    ),
  ];
}

export function sentLines(sent: SentWork | null, dryRun: boolean): string[] {
  if (sent === null) return [];
  const { work, from, installed } = sent;
  const files = fileLines(sent);
  const source = from
    ? `from ${placeLabel({ ...from, folder: "" })}`
    : `as ${work.author} recorded them at position ${work.position}`;
  const leftOut = filesLeftOut(sent).filter(({ kind }) => kind !== "installed");
  return [
    work.unpushed_commits === 0 && files.length === 0
      ? `There are no unpushed commits or changed files to carry${from ? ` ${source}` : ""}.`
      : `${dryRun ? "Would send" : "Sent"} ${amount(work.unpushed_commits, files)} ${source}:`,
    ...files,
    ...leftOut.map(leftOutLine),
    ...(leftOut.some(({ kind }) => kind === "secret")
      ? ["To send a credential all the same, add --include PATH."]
      : []),
    ...(installed.length > 0 ? [`Left out: ${plural(installed.length, "file")} that \`install\` wrote.`] : []),
  ];
}

function fileLines({ work, files }: SentWork): string[] {
  const { changes = [] } = work;
  const [byPath, formerNames] = [
    new Map(changes.map((each) => [each.path, each])),
    new Set(changes.map(({ from }) => from)),
  ];
  const changed = new Set(work.changed_files);
  return files.flatMap((name) => {
    const change = byPath.get(name);
    if (formerNames.has(name)) return [];
    if (!changed.has(name)) return `  ${"undone".padEnd(8)} ${onOneLine(name)} (in an earlier commit, or only staged)`;
    return `  ${(change?.kind ?? "present").padEnd(8)} ${change?.from ? `${onOneLine(change.from)} -> ` : ""}${onOneLine(name)}`;
  });
}

export function filesLeftOut({ work, omissions, installed }: SentWork): FileLeftOut[] {
  const reasons = new Map(omissions.map(({ path, why }) => [path, why]));
  return [
    ...leftOutOf(work).map((file) => ({ ...file, reason: reasons.get(file.path) ?? file.reason })),
    ...installed.map((path) => ({
      path,
      kind: "installed" as const,
      reason: "was written by `install`, for this machine",
    })),
  ];
}

/** The first release kept no reasons. */
function leftOutOf({
  withheld_files,
  left_out = [],
}: Pick<WorkspaceState, "withheld_files" | "left_out">): FileLeftOut[] {
  return withheld_files.map((path) => {
    const kind = left_out.find((file) => file.path === path)?.kind;
    return { path, kind: kind ?? "unknown", reason: kind ? REASONS[kind] : "holds a secret, or is another repository" };
  });
}

function leftOutLine({ path, reason }: FileLeftOut): string {
  return `Left out: ${onOneLine(path)} ${reason}.`;
}

function onOneLine(name: string): string {
  return name.includes("\n") ? JSON.stringify(name) : name;
}

function amount(commits: number, files: string[]): string {
  const counted = [commits > 0 && plural(commits, "commit"), files.length > 0 && plural(files.length, "changed file")];
  return counted.filter(Boolean).join(" and ");
}
