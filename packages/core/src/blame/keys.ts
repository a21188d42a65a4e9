// The numbers by which edits are found. They only narrow the search: what is claimed is decided on the text.
import type { LogEvent } from "../events/event.ts";
import { intentOf } from "../events/intent.ts";
import type { FileEdit } from "../events/run-bodies.ts";
import { termOf } from "../search/terms.ts";
import { essenceOf, hasWords, splitLines } from "./lines.ts";
import { shellEdits } from "./shell-edits.ts";

const BLOCK_LINES = 3;
const SAMPLED_BLOCKS = { least: 4, share: 0.5, most: 24 };
const MAX_FILES = 1000;

export function keysOfEvent(event: LogEvent): number[] {
  if (event.type === "workspace.captured") {
    const paths = new Set([...event.changed_files, ...(event.changes ?? []).map(({ path }) => path)]);
    return [...new Set([...paths].slice(0, MAX_FILES).map(workKey))];
  }
  if (event.type !== "tool.called") return [];
  return [...new Set(editsOfCall(event).flatMap(keysOfEdit))];
}

/** Its smallest block keys are a sample of its text, of which some outlast most later changes. */
export function keysOfEdit({ path, after }: FileEdit): number[] {
  const { least, share, most } = SAMPLED_BLOCKS;
  const blocks = blockKeys(after);
  return [...pathKeys(path), ...blocks.slice(0, Math.min(Math.max(least, share * blocks.length), most))];
}

/** What a call means to write. Where it is a command that failed, only what it must have written before that. */
export function editsOfCall(call: LogEvent<"tool.called">, hasFailed = false): FileEdit[] {
  const intent = intentOf(call);
  if (intent?.kind === "shell") return shellEdits(intent.command, hasFailed);
  return intent?.kind === "edit" && !hasFailed ? (intent.edits ?? []) : [];
}

/** The keys that an edit of this file of a repository has, wherever its clone lay and its agent stood. */
export function keysOfFile(path: string): number[] {
  const [name = "", folder] = partsOf(path);
  return folder === undefined ? [termOf(name)] : [termOf(`${folder}/${name}`), termOf(`./${name}`)];
}

export function workKey(path: string): number {
  return termOf(`work ${path}`);
}

/** One for every few lines in a row, in rising order. They find text that has moved to another file. */
export function blockKeys(text: string): number[] {
  const lines = splitLines(text).map(essenceOf).filter(hasWords);
  const blocks = lines.slice(BLOCK_LINES - 1).map((_, start) => lines.slice(start, start + BLOCK_LINES).join("\n"));
  return [...new Set(blocks.map(termOf))].sort((one, other) => one - other);
}

function pathKeys(path: string): number[] {
  const [name = "", folder = "."] = partsOf(path);
  return [termOf(name), termOf(`${folder === ".." ? "." : folder}/${name}`)];
}

/** From the file's own name upwards. */
function partsOf(path: string): string[] {
  return path.split(/[/\\]+/).reverse();
}
