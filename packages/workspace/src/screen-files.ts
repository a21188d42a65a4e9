// Decides which versions of which files may not leave this machine.
import { readFileSync } from "node:fs";
import type { LeftOut, WorkspaceState } from "@agent-continuity/core/events/attachment-bodies";
import { whyCredential } from "@agent-continuity/core/redaction/files/credential-file";
import type { Redactor } from "@agent-continuity/core/redaction/redactor";
import type { GitObject } from "@agent-continuity/core/work/pack";
import { isUnder, shownName } from "./file-names.ts";
import { type Git, GitRefusal } from "./git.ts";
import { type ListedObject, readObjects } from "./objects.ts";
import { assertCarriable } from "./size-limit.ts";
import type { TreeEntry } from "./trees.ts";

export interface Screening {
  redactor: Pick<Redactor, "secretsIn" | "findsSecret">;
  previous?: WorkspaceState | undefined;
  /** The objects that the session already has. */
  stored?: ReadonlySet<string> | undefined;
  include?: string[] | undefined;
  exclude?: string[] | undefined;
  /** Says which of these hold text that was erased from the session. */
  findErased?: ((objects: GitObject[], paths: string[]) => Promise<{ objects: string[]; paths: string[] }>) | undefined;
}

/** One version of a file, in a commit, the index or the work tree. */
export interface Version {
  path: string;
  after: TreeEntry;
}

export function keyOf({ path, after }: Version): string {
  return `${after.id} ${path}`;
}

/** A file that stays behind. `why` follows its name in a sentence. */
export interface Omission extends LeftOut {
  why: string;
}

export interface Verdict {
  files: (Version & Omission)[];
  /** The commits whose messages may not travel. */
  messages: Set<string>;
}

export interface Candidates {
  versions: Version[];
  commits: string[];
  base: string | null;
  /** The objects that the remote lacks. */
  listed: ListedObject[];
  lfs: Map<string, { file: string | null; size: number }>;
}

export const EXCLUDED = { kind: "excluded", why: "was excluded" } as const;

/** A file that is included by its own name wins over an excluded folder. */
export function isExcluded({ exclude = [], include = [] }: Screening, name: string): boolean {
  return !include.includes(name) && exclude.some((place) => isUnder(place, shownName(name)));
}

export async function screenFiles(git: Git, candidates: Candidates, screening: Screening): Promise<Verdict> {
  const { redactor, stored = new Set<string>(), include = [], previous } = screening;
  const files: Verdict["files"] = candidates.versions
    .filter(({ path }) => isExcluded(screening, path))
    .map((version) => ({ ...version, ...EXCLUDED }));
  const sharedPaths = new Set(previous?.changed_files);
  // The content behind a Git LFS pointer may have been erased, though the pointer is still stored.
  const isShared = ({ path, after: { id } }: Version) =>
    stored.has(id) && sharedPaths.has(path) && !(screening.findErased && candidates.lfs.has(id));
  const unjudged = candidates.versions.filter((version) => !isExcluded(screening, version.path) && !isShared(version));
  const contents = await readContents(git, unjudged, candidates);
  const commits = await readObjects(
    git,
    candidates.commits.filter((id) => !stored.has(id)).map((id) => ({ id })),
  );
  const messages = new Set(commits.filter(({ data }) => redactor.findsSecret(data.toString())).map(({ id }) => id));

  const harmless: Version[] = [];
  for (const version of unjudged) {
    // Without content of its own it is a deletion, or a copy of what the remote has: only its name is new.
    const file = { path: shownName(version.path), content: contents.get(version.after.id) ?? Buffer.alloc(0) };
    let why = include.includes(version.path) ? null : whyCredential(file, redactor);
    const published = why === null ? undefined : await publishedVersion(git, candidates.base, version.path);
    if (published) why = whyCredential({ ...file, published }, redactor);
    if (why === null) harmless.push(version);
    else files.push({ ...version, kind: "secret", why });
  }

  const blobs = [...new Set(harmless.map(({ after }) => after.id))].flatMap((id) => {
    const data = contents.get(id);
    return data ? [{ id, type: "blob" as const, data }] : [];
  });
  const erased = await screening.findErased?.(
    [...blobs, ...commits.filter(({ id }) => !messages.has(id))],
    harmless.map(({ path }) => shownName(path)),
  );
  const hits = new Set([...(erased?.objects ?? []), ...(erased?.paths ?? [])]);
  for (const version of harmless.filter(({ path, after }) => hits.has(after.id) || hits.has(shownName(path)))) {
    files.push({ ...version, kind: "erased", why: "holds text that was erased from this session" });
  }
  for (const { id } of commits) if (hits.has(id)) messages.add(id);
  return { files, messages };
}

/** What each new blob stands for: its own bytes, or the content behind a Git LFS pointer. */
async function readContents(git: Git, versions: Version[], { listed, lfs }: Candidates): Promise<Map<string, Buffer>> {
  const ids = new Set(versions.map(({ after }) => after.id));
  const wanted = listed.filter(({ id }) => ids.has(id));
  assertCarriable(
    wanted.map(({ id, name, size }) => ({ name, size: lfs.get(id)?.file ? (lfs.get(id)?.size ?? 0) : size })),
  );
  const contentOf = ({ id, data }: GitObject) => {
    const file = lfs.get(id)?.file;
    return file ? readFileSync(file) : data;
  };
  return new Map((await readObjects(git, wanted)).map((object) => [object.id, contentOf(object)]));
}

async function publishedVersion(git: Git, base: string | null, name: string): Promise<Buffer | undefined> {
  if (base === null) return undefined;
  try {
    return await git.bytes(["cat-file", "blob", `${base}:${name}`]);
  } catch (error) {
    if (error instanceof GitRefusal) return undefined;
    throw error;
  }
}
