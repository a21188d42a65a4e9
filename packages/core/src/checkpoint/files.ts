// Files, as far as the transcript tells.
import { sha256Hex } from "../log/chain.ts";

export interface Files {
  /** Oldest first, each with the position of its last change. */
  changed: { path: string; position: number }[];
  /** Oldest first: those that were read, and not changed. */
  read: string[];
  /** The changed files that there was no room for, by a hash of the path: enough to count each once. */
  forgotten: [hash: string, position: number][];
  /** How many came before even those. A file that was changed again since counts twice. */
  earlier: number;
}

const MAX_CHANGED = 60;
const MAX_FORGOTTEN = 140;
const MAX_READ = 10;

const FILE = /^[\p{L}\p{N}_@~./-]{1,200}\.[a-z]\w{0,9}$/u;
const REDIRECT_TARGET = /(?:[^\d=>-]>>?|\btee(?: -a)?) ?([^\s;|&<>]{1,200})/g;
const IN_PLACE = /\b(?:sed|perl) -\w{0,3}i/;
const SCRATCH = /^(?:\/private)?\/(?:tmp|dev)\//;

export function noteChanged(files: Files, paths: readonly string[], position: number): void {
  const others = files.changed.filter(({ path }) => !paths.includes(path));
  const changed = [...others, ...[...new Set(paths)].map((path) => ({ path, position }))];
  files.changed = changed.slice(-MAX_CHANGED);
  if (changed.length > MAX_CHANGED) {
    const again = new Set(paths.map(hashOf));
    const forgotten = [
      ...files.forgotten.filter(([hash]) => !again.has(hash)),
      ...changed.slice(0, -MAX_CHANGED).map((file): [string, number] => [hashOf(file.path), file.position]),
    ];
    files.forgotten = forgotten.slice(-MAX_FORGOTTEN);
    files.earlier += forgotten.length - files.forgotten.length;
  }
  files.read = files.read.filter((path) => !paths.includes(path));
}

function hashOf(path: string): string {
  return sha256Hex(path).slice(0, 6);
}

export function noteRead(files: Files, paths: readonly string[]): void {
  const unchanged = paths.filter((read) => !files.changed.some(({ path }) => path === read));
  files.read = [...files.read.filter((path) => !paths.includes(path)), ...new Set(unchanged)].slice(-MAX_READ);
}

/** The files that a command writes by redirection or edits in place. */
export function filesWrittenBy(command: string): string[] {
  const unquoted = command.replace(/"[^"]{0,2000}"|'[^']{0,2000}'/g, "''");
  const redirected = [...unquoted.matchAll(REDIRECT_TARGET)].map(([, target = ""]) => target);
  const inPlace = unquoted.split(/[;|&\n]/).flatMap((part) => (IN_PLACE.test(part) ? part.split(" ") : []));
  return [...redirected, ...inPlace].filter((word) => FILE.test(word) && !word.startsWith("-") && !SCRATCH.test(word));
}
