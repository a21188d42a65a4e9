// What is kept beside the log. A snapshot is an executor's private state, and never enters a checkpoint.
import type { LogEvent } from "../events/event.ts";
import { cutText, oneLine } from "../text/cut.ts";
import { readable } from "./quote.ts";

export interface Artifact {
  position: number;
  id: string;
  kind: string;
  path: string;
}

/** Unpushed and uncommitted work that `continue --apply` can bring to another clone. */
export interface Work {
  position: number;
  headCommit: string | null;
  /** False when everything was committed and pushed. */
  toApply: boolean;
  changedFiles: number;
  unpushedCommits: number;
  withheld: string[];
}

const MAX_ARTIFACTS = 12;
const MAX_WITHHELD = 5;
const NAME_CHARS = 200;

export function withArtifact(
  artifacts: readonly Artifact[],
  event: LogEvent<"artifact.added">,
  cwd: string | null,
): Artifact[] {
  const added = {
    position: event.position,
    id: event.artifact_id,
    kind: nameOf(event.kind),
    path: nameOf(event.path, cwd),
  };
  const others = artifacts.filter(({ kind, path }) => kind !== added.kind || path !== added.path);
  return [...others, added].slice(-MAX_ARTIFACTS);
}

export function workOf(event: LogEvent<"workspace.captured">): Work {
  return {
    position: event.position,
    headCommit: event.head_commit,
    toApply: event.sha256 !== null,
    changedFiles: event.changed_files.length,
    unpushedCommits: event.unpushed_commits,
    withheld: event.withheld_files.slice(0, MAX_WITHHELD).map((path) => nameOf(path)),
  };
}

export function nameOf(path: string, cwd: string | null = null): string {
  return cutText(oneLine(readable(path, cwd)), NAME_CHARS);
}
