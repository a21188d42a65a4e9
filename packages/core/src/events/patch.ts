import type { FileEdit } from "./run-bodies.ts";

const FILE_HEADING = /^\*\*\* (Add|Update|Delete) File: (.+)$/;
const HUNK_HEADING = /^@@(?: -\d+(?:,\d+)? \+(\d{1,9}))?/;

interface Hunk {
  path: string;
  isWholeFile: boolean;
  line?: number | undefined;
  lines: string[];
}

/** The edits of a unified diff, or of a patch in the form of `apply_patch`. `file` is for one that names none. */
export function patchEdits(patch: string, file?: string): FileEdit[] {
  const lines = patch.split(/\r?\n/);
  const hunks: Hunk[] = [];
  let path = file;
  let hunk: Hunk | undefined;
  for (let index = 0; index < lines.length; index += 1) {
    const line = lines[index] ?? "";
    const [, action, named] = FILE_HEADING.exec(line) ?? [];
    const heading = HUNK_HEADING.exec(line);
    if (named !== undefined) {
      path = named.trim();
      hunks.push((hunk = { path, isWholeFile: action !== "Update", lines: [] }));
    } else if (line.startsWith("*** Move to: ")) {
      path = line.slice("*** Move to: ".length).trim();
      hunks.push((hunk = { path, isWholeFile: false, lines: [] }));
    } else if (isDiffHeading(lines, index)) {
      path = file ?? diffPath(lines[index + 1]) ?? diffPath(line);
      hunk = undefined;
      index += 1;
    } else if (heading && path !== undefined) {
      hunks.push((hunk = { path, isWholeFile: false, line: Number(heading[1]) || undefined, lines: [] }));
    } else if (/^(?:\*\*\* End Patch|diff |Index: )/.test(line)) hunk = undefined;
    else if (/^[-+ ]/.test(line) || (line === "" && index < lines.length - 1)) hunk?.lines.push(line);
  }
  return hunks.filter(({ isWholeFile, lines: body }) => isWholeFile || body.length > 0).map(hunkEdit);
}

/** A removed line may itself start with two dashes, so all three lines must fit. */
function isDiffHeading(lines: readonly string[], index: number): boolean {
  return ["--- ", "+++ ", "@@"].every((start, offset) => lines[index + offset]?.startsWith(start));
}

function diffPath(heading = ""): string | undefined {
  const [path = ""] = heading.slice(4).split("\t");
  return path === "/dev/null" ? undefined : path.replace(/^[ab]\//, "");
}

function hunkEdit({ path, isWholeFile, line, lines }: Hunk): FileEdit {
  const without = (mark: string): string =>
    lines.flatMap((text) => (text.startsWith(mark) ? [] : text.slice(1))).join("\n");
  if (isWholeFile) return { path, after: without("-") };
  return { path, before: without("+"), after: without("-"), ...(line !== undefined && { line }) };
}

/** An edit as one hunk, for people to read. The lines that it keeps at either end are its context. */
export function editText({ path, before, after, line }: FileEdit): string {
  const [old, fresh] = [before ? before.split("\n") : [], after ? after.split("\n") : []];
  const shared = Math.min(old.length, fresh.length);
  let [head, tail] = [0, 0];
  while (head < shared && old[head] === fresh[head]) head += 1;
  while (head + tail < shared && old.at(-1 - tail) === fresh.at(-1 - tail)) tail += 1;
  const marked = (mark: string, lines: string[]): string[] => lines.map((text) => mark + text);
  return [
    `@@ ${path}${line === undefined ? "" : `:${line}`}`,
    ...marked(" ", old.slice(0, head)),
    ...marked("-", old.slice(head, old.length - tail)),
    ...marked("+", fresh.slice(head, fresh.length - tail)),
    ...marked(" ", old.slice(old.length - tail)),
  ].join("\n");
}
