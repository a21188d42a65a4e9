// What changed files were before the work. The store has no clone, so without these it could show no diff.
import { LIMITS } from "@agent-continuity/core/limits";
import { whyCredential } from "@agent-continuity/core/redaction/files/credential-file";
import type { EarlierVersions } from "@agent-continuity/core/wire/workspace";
import { isText, MAX_COMPARED_BYTES } from "@agent-continuity/core/work/file-diff";
import type { GitObject } from "@agent-continuity/core/work/pack";
import { listCommits } from "./commits.ts";
import { shownName } from "./file-names.ts";
import type { Git } from "./git.ts";
import { idLines, type ListedObject, readObjects } from "./objects.ts";
import { isExcluded, type Screening } from "./screen-files.ts";
import { totalSize } from "./size-limit.ts";
import type { Work } from "./trees.ts";

export interface Earlier extends EarlierVersions {
  /** Those of `objects` that the store lacks. */
  unsent: GitObject[];
}

interface Carried {
  work: Work;
  bases: string[];
  objects: ListedObject[];
}

const MAX_BYTES = 8 * 1024 * 1024;
const FOLDER = "040000";
const RAW_DIFF = ["diff-tree", "-r", "-t", "-z", "--raw", "--find-renames"];

/**
 * Only a file whose new version travels gives its earlier one, so all that this adds is the lines that the work removes.
 * A deleted file gives its name alone. An earlier version is screened as any file is, and stays behind if in doubt.
 */
export async function earlierVersions(git: Git, carried: Carried, screening: Screening): Promise<Earlier> {
  const { work, bases, objects } = carried;
  const [base] = bases;
  if (base === undefined || work.head === null || objects.length === 0) return { objects: [], trees: {}, unsent: [] };

  const commits = await listCommits(git, [work.head, "--not", ...bases]);
  const travels = new Set(objects.map(({ id }) => id));
  const pushed = [...new Set([base, ...commits.flatMap(({ parents }) => parents)])].filter((id) => !travels.has(id));
  const tops = await git.lines(["rev-parse", ...pushed.map((id) => `${id}^{tree}`)]);
  const lazy = git.fetchingLazily();
  const records = [
    ...(await lazy.records([...RAW_DIFF, base, work.tree])),
    ...(commits.length > 0 ? await lazy.records([...RAW_DIFF, "--stdin", "--no-commit-id"], idLines(commits)) : []),
  ];
  const names = new Map([...tops.map((id) => [id, ""] as const), ...neededToCompare(records, travels)]);
  const wanted = [...names].filter(([id, name]) => !travels.has(id) && !isExcluded(screening, name));
  const room = Math.min(MAX_BYTES, LIMITS.blobBytes - totalSize(objects));
  const fitting = await thatFit(lazy, new Map(wanted), room);

  const isStored = ({ id }: { id: string }) => screening.stored?.has(id) === true;
  const unjudged = await readObjects(
    git,
    fitting.filter((object) => !isStored(object)),
  );
  const unsent = await screened(unjudged, names, screening);
  return {
    objects: [...fitting.filter(isStored), ...unsent].map(({ id }) => id).sort(),
    trees: Object.fromEntries(pushed.map((id, index) => [id, tops[index] ?? ""])),
    unsent,
  };
}

/** Each object's id and path, from git's raw diff: the folders that differ, and the files that new ones replace. */
function* neededToCompare(records: string[], travels: Set<string>): Generator<[string, string]> {
  for (let index = 0; index < records.length;) {
    const [oldMode, newMode, oldId = "", newId = "", status = ""] = (records[index++] ?? "").slice(1).split(" ");
    const oldName = records[index++] ?? "";
    const newName = status.startsWith("R") ? (records[index++] ?? "") : oldName;
    if (newMode === FOLDER) yield [newId, newName];
    if (oldMode === FOLDER || (status !== "A" && travels.has(newId))) yield [oldId, oldName];
  }
}

/** Folders first, since no file is found without them. */
async function thatFit(git: Git, names: Map<string, string>, room: number): Promise<{ id: string }[]> {
  const ids = [...names.keys()].map((id) => ({ id }));
  const described = (await git.lines(["cat-file", "--batch-check"], idLines(ids))).map((line) => {
    const [id = "", type, size] = line.split(" ");
    return { id, type, size: Number(size) };
  });
  const files = described.filter(({ type, size }) => type === "blob" && size <= MAX_COMPARED_BYTES);
  return [...described.filter(({ type }) => type === "tree"), ...files].filter(({ size }) => (room -= size) >= 0);
}

async function screened(objects: GitObject[], names: Map<string, string>, screening: Screening): Promise<GitObject[]> {
  const { redactor, findErased } = screening;
  const harmless = objects.filter(({ id, type, data }) => {
    if (type === "tree") return true;
    return isText(data) && whyCredential({ path: shownName(names.get(id) ?? ""), content: data }, redactor) === null;
  });
  const erased = harmless.length > 0 ? await findErased?.(harmless, []) : undefined;
  return harmless.filter(({ id }) => !erased?.objects.includes(id));
}
