// Finds unified diffs in a text. Diff libraries want a whole, valid patch, but a command prints one among other
// things, and often only its start.
import { type DiffLine, type FileDiff, type Hunk, linesOf } from "./file-diff.ts";

const HUNK_HEADING = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@ ?(.*)/;
const GIT_HEADING = /^diff --git ("?a\/.+?"?) ("?b\/.+)$/;
const GIT_DETAIL =
  /^(?:(?:old|new|new file|deleted file) mode|(?:dis)?similarity index|index|(?:rename|copy) (?:from|to)|Binary files) /;
const KINDS: Record<string, DiffLine["kind"]> = { "+": "added", "-": "removed", " ": "same", "": "same" };
const ESCAPES: Record<string, string> = { t: "\t", n: "\n" };

/** What was read, and the index of the line after it. */
type Read<T> = [value: T, next: number];

/** The diffs in a text and what stands between them, in their order. */
export function splitAtDiffs(text: string): (string | FileDiff[])[] {
  const lines = linesOf(text);
  const pieces: (string | FileDiff[])[] = [];
  for (let index = 0; index < lines.length;) {
    const [file, next] = readFile(lines, index);
    const last = pieces.at(-1);
    if (next > index && Array.isArray(last)) last.push(file);
    else if (next > index) pieces.push([file]);
    else if (typeof last === "string") pieces[pieces.length - 1] = `${last}\n${lines[index]}`;
    else pieces.push(lines[index] ?? "");
    index = Math.max(next, index + 1);
  }
  return pieces;
}

export function parseDiff(text: string): FileDiff[] {
  return splitAtDiffs(text).flatMap((piece) => (typeof piece === "string" ? [] : piece));
}

/** A diff as people write one in a message, where only each line's first character can be relied on. */
export function sketchedDiff(text: string): FileDiff[] {
  const lines = linesOf(text).map((line): DiffLine => {
    const isHeading = /^(?:---|\+\+\+) (?:[ab]\/|\/dev\/null)/.test(line);
    return (!isHeading && lineOf(line)) || { kind: "same", text: line };
  });
  return [{ hunks: [{ lines }] }];
}

function readFile(lines: string[], start: number): Read<FileDiff> {
  const [file, headingEnd] = readGitHeading(lines, start);
  let index = headingEnd;
  if (["--- ", "+++ ", "@@ -"].every((mark, offset) => lines[index + offset]?.startsWith(mark))) {
    const [before, after] = lines.slice(index, (index += 2)).map((line) => pathOf(line.slice("--- ".length)));
    file.path = after ?? before;
    if (!before || !after) file.change = before ? "deleted" : "new";
  }
  while (HUNK_HEADING.test(lines[index] ?? "")) {
    const [hunk, next] = readHunk(lines, index);
    file.hunks.push(hunk);
    index = next;
  }
  return [file, index];
}

function readGitHeading(lines: string[], start: number): Read<FileDiff> {
  const file: FileDiff = { hunks: [] };
  const named = GIT_HEADING.exec(lines[start] ?? "")?.[2];
  if (named === undefined) return [file, start];
  file.path = pathOf(named);
  let index = start + 1;
  for (; GIT_DETAIL.test(lines[index] ?? ""); index++) {
    const line = lines[index] ?? "";
    if (line.startsWith("new file ")) file.change = "new";
    if (line.startsWith("deleted file ")) file.change = "deleted";
    if (line.startsWith("new mode ")) file.change = "mode";
    if (line.startsWith("rename from ")) file.renamedFrom = unquoted(line.slice("rename from ".length));
    if (line.startsWith("Binary files ")) file.isBinary = true;
  }
  return [file, index];
}

/** A hunk ends when it has as many lines as its heading says. */
function readHunk(lines: string[], start: number): Read<Hunk> {
  const [, oldStart, oldCount = 1, newStart, newCount = 1, heading] = HUNK_HEADING.exec(lines[start] ?? "") ?? [];
  let [oldLeft, newLeft] = [Number(oldCount), Number(newCount)];
  let end = start + 1;
  for (; end < lines.length; end++) {
    if (lines[end]?.startsWith("\\ ")) continue;
    const kind = KINDS[lines[end]?.charAt(0) ?? ""];
    const [isOld, isNew] = [kind !== "added", kind !== "removed"];
    if (!kind || (isOld && oldLeft === 0) || (isNew && newLeft === 0)) break;
    if (isOld) oldLeft--;
    if (isNew) newLeft--;
  }
  let body = lines.slice(start + 1, end);
  // One that was cut short has no clear end, and `--- FAIL` is then more likely a test's verdict than a removed line.
  const doubtful = oldLeft + newLeft > 0 ? body.findIndex((line) => line.startsWith("--- ")) : -1;
  if (doubtful !== -1) body = body.slice(0, doubtful);
  const hunk = { oldStart: Number(oldStart), newStart: Number(newStart), heading };
  return [{ ...hunk, lines: body.flatMap((line) => lineOf(line) ?? []) }, start + 1 + body.length];
}

function lineOf(line: string): DiffLine | undefined {
  const kind = KINDS[line.charAt(0)];
  return kind && { kind, text: line.slice(1) };
}

function pathOf(written: string): string | undefined {
  const path = unquoted(written.split("\t")[0] ?? "");
  return path === "/dev/null" ? undefined : path.replace(/^[ab]\//, "");
}

/** Git quotes an unusual name as C does, with the bytes of other alphabets in octal. */
function unquoted(name: string): string {
  if (!/^".*"$/.test(name)) return name;
  return name.slice(1, -1).replace(/(?:\\[0-7]{3})+|\\(.)/g, (octal, letter?: string) => {
    if (letter) return ESCAPES[letter] ?? letter;
    return new TextDecoder().decode(Uint8Array.from(octal.slice(1).split("\\"), (byte) => parseInt(byte, 8)));
  });
}
