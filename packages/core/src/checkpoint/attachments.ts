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

const MAX_ARTIFACTS = 12;
const NAME_CHARS = 200;

export function withArtifact(
  artifacts: readonly Artifact[],
  event: LogEvent<"artifact.added">,
  root: string | null,
): Artifact[] {
  const added = {
    position: event.position,
    id: event.artifact_id,
    kind: nameOf(event.kind),
    path: nameOf(event.path, root),
  };
  const others = artifacts.filter(({ kind, path }) => kind !== added.kind || path !== added.path);
  return [...others, added].slice(-MAX_ARTIFACTS);
}

export function nameOf(path: string, root: string | null = null): string {
  return cutText(oneLine(readable(path, root)), NAME_CHARS);
}
