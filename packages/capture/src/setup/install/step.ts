import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
} from "node:fs";
import path from "node:path";
import { writeDurably } from "@agent-continuity/home/durable-write";
import { realPath } from "@agent-continuity/home/work-tree";

export interface Change {
  path: string;
  holds: string;
  /** `kept` is something in our place that is not as we wrote it, and so was left alone. */
  action: "created" | "updated" | "replaced" | "removed" | "unchanged" | "kept";
  backup?: string;
}

/** A change that is decided but not yet made. */
export interface InstallStep {
  change: Change;
  perform?: () => void;
}

/** Makes all the changes or none. A folder that is replaced or removed cannot be put back, so those go last. */
export function performAll(steps: InstallStep[]): void {
  const needed = steps.filter(({ perform }) => perform !== undefined);
  for (const { change } of needed) accessSync(nearestFolder(targetOf(change.path)), constants.W_OK);
  const onFolders = needed.filter(({ change }) => statSync(change.path, { throwIfNoEntry: false })?.isDirectory());
  performOrUndo(needed.filter((step) => !onFolders.includes(step)));
  for (const { perform } of onFolders) perform?.();
}

function performOrUndo(steps: InstallStep[]): void {
  const undos: (() => void)[] = [];
  try {
    for (const { change, perform } of steps) {
      undos.unshift(undoFor(targetOf(change.path)));
      perform?.();
    }
  } catch (error) {
    for (const undo of undos) {
      try {
        undo();
      } catch {
        // The first failure is the one to report, and the other files can still be put back.
      }
    }
    throw error;
  }
}

/** What makes a path again as it is now: a file with its bytes, or nothing at all. */
function undoFor(file: string): () => void {
  if (existsSync(file)) {
    const bytes = readFileSync(file);
    const { mode } = statSync(file);
    return () => writeInPlace(file, bytes, mode);
  }
  const folder = path.dirname(file);
  return existsSync(folder) ? () => rmSync(file, { recursive: true, force: true }) : undoFor(folder);
}

/** Writes through a link. A file that exists keeps its mode. */
export function writeInPlace(file: string, content: string | Buffer, modeIfNew?: number): void {
  const target = targetOf(file);
  const mode = statSync(target, { throwIfNoEntry: false })?.mode;
  mkdirSync(path.dirname(target), { recursive: true });
  writeDurably(target, content, { mode: mode ?? modeIfNew });
  if (mode !== undefined) chmodSync(target, mode);
}

/** The closest folder above `file` that exists. */
function nearestFolder(file: string): string {
  const folder = path.dirname(file);
  return existsSync(folder) ? folder : nearestFolder(folder);
}

/** Where a file's content lives, even behind a link whose target is yet to be made. */
function targetOf(file: string): string {
  const resolved = realPath(file);
  try {
    return realPath(path.resolve(path.dirname(resolved), readlinkSync(resolved)));
  } catch {
    return resolved;
  }
}
