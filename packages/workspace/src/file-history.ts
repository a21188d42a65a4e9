// What git knows of a file's past. Where it knows nothing, as of an untracked file, each answer is empty.
import { ContinuityError } from "@agent-continuity/core/errors";
import { type Git, GitRefusal } from "./git.ts";

export interface LineCommit {
  id: string;
  subject: string;
  committedMs: number;
}

export interface CommittedVersion {
  commit: string;
  /** The name that the file then had. */
  path: string;
  text: string;
  atMs: number;
  committedMs: number;
}

const MAX_VERSIONS = 100;
const MAX_DELETED = 200;
const BLAMED_LINES = /^([0-9a-f]{40,64}) \d+ (\d+) (\d+)$/;

/** The commit behind each line of the work tree's file, or of `revision`'s. An uncommitted line has none. */
export async function commitsOfLines(git: Git, path: string, revision?: string): Promise<(LineCommit | undefined)[]> {
  const options = ["--incremental", "-w", "--no-textconv", "--ignore-revs-file="];
  const output = await git.answer(["blame", ...options, ...(revision ? [revision] : []), "--", path]);
  const commits = new Map<string, LineCommit>();
  const lines: (LineCommit | undefined)[] = [];
  let commit: LineCommit | undefined;
  for (const row of output?.split("\n") ?? []) {
    const [, id, first, count] = BLAMED_LINES.exec(row) ?? [];
    if (id !== undefined) {
      commit = /^0+$/.test(id) ? undefined : (commits.get(id) ?? { id, subject: "", committedMs: 0 });
      if (commit) commits.set(id, commit);
      for (let step = 0; step < Number(count); step += 1) lines[Number(first) - 1 + step] = commit;
    } else if (commit && row.startsWith("committer-time ")) commit.committedMs = Number(row.split(" ")[1]) * 1000;
    else if (commit && row.startsWith("summary ")) commit.subject = row.slice("summary ".length);
  }
  return lines;
}

/** The file's latest committed versions, through its renames. Oldest first. */
export async function committedVersions(git: Git, path: string, revision = "HEAD"): Promise<CommittedVersion[]> {
  const options = [
    "--follow",
    "--raw",
    "-z",
    "--no-abbrev",
    "--no-show-signature",
    "--format=%H %at %ct",
    `-${MAX_VERSIONS}`,
  ];
  const records = await orNothing(git.records(["log", ...options, revision, "--", `:(literal)${path}`]), []);
  const versions: (Omit<CommittedVersion, "text"> & { id: string })[] = [];
  for (let index = 0; index < records.length;) {
    const [commit = "", ...times] = records[index++]?.trim().split(" ") ?? [];
    const [atMs = 0, committedMs = 0] = times.map((seconds) => Number(seconds) * 1000);
    if (!records[index]?.trimStart().startsWith(":")) continue;
    const [, , , id = "", status = ""] = records[index++]?.split(" ") ?? [];
    if (/^[RC]/.test(status)) index += 1;
    versions.push({ id, commit, path: records[index++] ?? path, atMs, committedMs });
    // Git follows a copy too, but the past of the original is not this file's.
    if (status.startsWith("C")) break;
  }
  const texts = await readTexts(
    git,
    versions.map(({ id }) => id),
  );
  return versions.map(({ id: _id, ...version }, index) => ({ ...version, text: texts[index] ?? "" })).reverse();
}

/** The files that a commit deleted, or without one the work tree, with the text that they had. */
export async function deletedFiles(git: Git, commit?: string): Promise<{ path: string; text: string }[]> {
  const compared = commit ? ["diff-tree", "-r", "--no-commit-id", commit] : ["diff-index", "HEAD"];
  const all = await orNothing(git.records([...compared, "-z", "--name-only", "--diff-filter=D", "--"]), []);
  const paths = all.slice(0, MAX_DELETED);
  const texts = await readTexts(
    git,
    paths.map((path) => `${commit ? `${commit}^` : "HEAD"}:${path}`),
  );
  return paths.map((path, index) => ({ path, text: texts[index] ?? "" }));
}

/** A commit's id, the files that it added or changed, and itself with any commits that it merged. */
export async function whatCommitBrought(
  git: Git,
  name: string,
  within = ".",
): Promise<{ revision: string; commits: string[]; paths: string[] }> {
  const revision = await git.answer(["rev-parse", "--quiet", "--verify", "--end-of-options", `${name}^{commit}`]);
  if (!revision) throw new ContinuityError("not_found", `There is no commit ${name} in ${git.root}.`);
  const merged = await git.answer(["rev-list", `${revision}^-`]);
  const options = ["-r", "-z", "--name-only", "--diff-filter=d", "--no-commit-id", "--root"];
  const compared = merged === null ? [revision] : [`${revision}^`, revision];
  const paths = await git.records(["diff-tree", ...options, ...compared, "--", `:(literal)${within || "."}`]);
  return { revision, commits: merged?.split("\n") ?? [revision], paths };
}

/** Each name is a blob's id, or `COMMIT:PATH`. One that this clone lacks gives null. */
export async function readTexts(git: Git, names: string[]): Promise<(string | null)[]> {
  if (names.length === 0) return [];
  const input = names.map((name) => `${name.replaceAll("\n", " ")}\n`).join("");
  const batch = await orNothing(git.bytes(["cat-file", "--batch"], input), Buffer.alloc(0));
  let offset = 0;
  return names.map(() => {
    const start = batch.indexOf("\n", offset) + 1;
    const [, type, size] = /^[0-9a-f]+ (\w+) (\d+)\n$/.exec(batch.toString("latin1", offset, start)) ?? [];
    offset = size === undefined ? start : start + Number(size) + 1;
    return type === "blob" ? batch.toString("utf8", start, offset - 1) : null;
  });
}

export async function missingCommits(git: Git, ids: string[]): Promise<Set<string>> {
  const answers =
    ids.length > 0 ? await orNothing(git.lines(["cat-file", "--batch-check"], `${ids.join("\n")}\n`), []) : [];
  return new Set(ids.filter((_, index) => !answers[index]?.includes(" commit ")));
}

async function orNothing<T>(answer: Promise<T>, nothing: T): Promise<T> {
  try {
    return await answer;
  } catch (error) {
    if (error instanceof GitRefusal) return nothing;
    throw error;
  }
}
