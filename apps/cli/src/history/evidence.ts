// Gathers what the stores and git know of a file, as hunks that can be looked for in it.
import { readFileSync } from "node:fs";
import path from "node:path";
import type { Client } from "@agent-continuity/client/client";
import { hunksOfEdits, type Version } from "@agent-continuity/core/blame/from-edits";
import { hunksOfWork, type RecordedVersion } from "@agent-continuity/core/blame/from-work";
import type { Hunk } from "@agent-continuity/core/blame/hunks";
import { blockKeys } from "@agent-continuity/core/blame/keys";
import { essenceOf, hasWords, splitLines } from "@agent-continuity/core/blame/lines";
import { groupBy } from "@agent-continuity/core/group-by";
import type { Input, Output } from "@agent-continuity/core/wire/contract";
import { MAX_BLOCK_KEYS, MAX_EDIT_PATHS, type PastEdit, type PastVersion } from "@agent-continuity/core/wire/edits";
import { committedVersions, deletedFiles, missingCommits, readTexts } from "@agent-continuity/workspace/file-history";
import { entryAt } from "@agent-continuity/workspace/file-names";
import type { Git } from "@agent-continuity/workspace/git";

export type EditStore = Pick<Client, "findEdits">;

export interface BlamedFile {
  git: Git;
  project: string;
  /** From the top of the work tree. */
  path: string;
  text: string;
  /** The commit that `text` is from, if it is not the work tree's. */
  revision?: string | undefined;
}

export interface Evidence extends Pick<Output<"findEdits">, "is_whole" | "unindexed_events"> {
  /** Oldest first. */
  hunks: Hunk[];
  recorded: RecordedVersion[];
}

const MAX_REPLACED = 3;

export async function gatherEvidence(stores: EditStore[], file: BlamedFile): Promise<Evidence> {
  const { git, project, revision } = file;
  const committed = await committedVersions(git, file.path, revision);
  const names = [...new Set([file.path, ...committed.map((version) => version.path).reverse()])];
  const ask = async (paths: string[], blocks: number[]) => {
    const answer = await askAll(stores, { project, paths: paths.slice(0, MAX_EDIT_PATHS), blocks });
    return { ...answer, edits: answer.edits.map((edit) => ({ ...edit, path: pathHere(edit, git.root, names) })) };
  };

  // Text that has moved here names the file that it came from, whose smaller edits are then asked for too.
  const blocks = blockKeys(file.text).slice(0, MAX_BLOCK_KEYS);
  const suspects = [...new Set([...names, ...(await replacedFiles(file, committed[0]?.commit))])];
  const first = await ask(suspects, blocks);
  const isHere = new Set(blocks);
  const holdsText = ({ after }: PastEdit) => blockKeys(after).some((key) => isHere.has(key));
  const others = first.edits
    .filter((edit) => !suspects.includes(edit.path) && holdsText(edit))
    .map((edit) => edit.path);
  const paths = [...new Set([...suspects, ...others.reverse()])].slice(0, MAX_EDIT_PATHS);
  const { edits, versions, ...extent } = others.length > 0 ? await ask(paths, blocks) : first;

  const recorded = await withTexts(git, versions);
  const hunks: Hunk[] = [];
  for (const [name = file.path, ...former] of [names, ...paths.slice(names.length).map((other) => [other])]) {
    const isOwn = (each: { path: string }) => each.path === name || former.includes(each.path);
    const commits = name === file.path ? committed : await committedVersions(git, name, revision);
    const own = hunksOf(edits.filter(isOwn), recorded.filter(isOwn), commits, file.text);
    const elsewhere = name === file.path ? undefined : await linesNowIn(file, name);
    hunks.push(...own.map((hunk) => ({ ...hunk, elsewhere })));
  }
  hunks.sort(({ source: one }, { source: other }) => one.at.localeCompare(other.at) || one.position - other.position);
  return { hunks, recorded: recorded.filter((version) => suspects.includes(version.path)), ...extent };
}

/** Git does not see a rename of a file that also changed much. Those that went as it came, and share lines, may be it. */
async function replacedFiles({ git, text }: BlamedFile, addedBy: string | undefined): Promise<string[]> {
  const own = new Set(splitLines(text).map(essenceOf).filter(hasWords));
  return (await deletedFiles(git, addedBy))
    .map((file) => ({ ...file, shared: splitLines(file.text).filter((line) => own.has(essenceOf(line))).length }))
    .filter(({ shared }) => shared > 0)
    .sort((one, other) => other.shared - one.shared)
    .slice(0, MAX_REPLACED)
    .map((file) => file.path);
}

/** Of one call, an edit that it spells out is the better evidence, and so comes later. */
function hunksOf(edits: PastEdit[], recorded: RecordedVersion[], commits: Version[], current: string): Hunk[] {
  const versions = recorded.map(({ after, at }) => ({ text: after, atMs: Date.parse(at) }));
  const inOrder = edits.toSorted((one, other) => one.source.at.localeCompare(other.source.at));
  return [
    ...recorded.flatMap((version) => hunksOfWork(version, edits)),
    ...hunksOfEdits(inOrder, [...commits, ...versions], current),
  ];
}

/** A session that was pushed is in two stores, and the first has the most of it. */
async function askAll(stores: EditStore[], request: Input<"findEdits">): Promise<Output<"findEdits">> {
  const answers = await Promise.all(stores.map((store) => store.findEdits(request)));
  const fromFirstStore = <T>(lists: T[][], sessionOf: (item: T) => string) => {
    const items = lists.flatMap((list, store) => list.map((item) => ({ item, store })));
    const bySession = groupBy(items, ({ item }) => [sessionOf(item)]);
    return bySession.flatMap((group) => group.filter(({ store }) => store === group[0].store)).map(({ item }) => item);
  };
  return {
    edits: fromFirstStore(
      answers.map(({ edits }) => edits),
      ({ source }) => source.session_id,
    ),
    versions: fromFirstStore(
      answers.map(({ versions }) => versions),
      ({ session_id }) => session_id,
    ),
    is_whole: answers.every(({ is_whole }) => is_whole),
    unindexed_events: answers.reduce((sum, { unindexed_events }) => sum + unindexed_events, 0),
  };
}

/** Where the top of the agent's work tree is not known, the longest end of its path that is a file here. */
function pathHere({ path: given, is_in_work_tree }: PastEdit, root: string, names: string[]): string {
  if (is_in_work_tree) return given;
  const parts = given.split("/");
  const endings = parts.map((_, start) => parts.slice(start).join("/"));
  return endings.find((ending) => names.includes(ending) || fileIn(root, ending)) ?? given;
}

/** Recorded work leaves out what git has. A version whose past this clone lacks cannot say what is new in it. */
async function withTexts(git: Git, versions: PastVersion[]): Promise<RecordedVersion[]> {
  const at = (commit: "base_commit" | "earlier_commit") =>
    readTexts(
      git,
      versions.map((version) => `${version[commit]}:${version.path}`),
    );
  const [bases, earlier] = await Promise.all([at("base_commit"), at("earlier_commit")]);
  const lacking = await missingCommits(
    git,
    versions.flatMap(({ earlier_commit }) => earlier_commit ?? []),
  );
  return versions.flatMap((version, index) => {
    const after = version.text ?? bases[index];
    if (typeof after !== "string") return [];
    const isBeforeKnown = version.earlier_text !== null || !lacking.has(version.earlier_commit ?? "");
    const before = isBeforeKnown ? (version.earlier_text ?? earlier[index] ?? "") : after;
    return [{ ...version, before, after, base: bases[index] ?? "" }];
  });
}

async function linesNowIn({ git, revision }: BlamedFile, name: string): Promise<Set<string>> {
  const file = fileIn(git.root, name);
  const [text] = revision ? await readTexts(git, [`${revision}:${name}`]) : [file && readFileSync(file, "utf8")];
  return new Set(splitLines(text ?? "").map(essenceOf));
}

/** The name comes from someone's transcript, so it may lead anywhere. */
function fileIn(root: string, name: string): string | undefined {
  const isInside = !name.startsWith("/") && !name.split("/").includes("..");
  return isInside && entryAt(root, name)?.isFile() ? path.join(root, name) : undefined;
}
