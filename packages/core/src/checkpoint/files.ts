// Files, as far as the transcript tells.

export interface Files {
  /** Oldest first, each with the position of its last change. */
  changed: { path: string; position: number }[];
  /** Oldest first: those that were read, and not changed. */
  read: string[];
}

const MAX_CHANGED = 60;
const MAX_READ = 10;

const FILE = /^[\p{L}\p{N}_@~./-]{1,200}\.[a-z]\w{0,9}$/u;
const REDIRECT_TARGET = /(?:[^\d=>-]>>?|\btee(?: -a)?) ?([^\s;|&<>]{1,200})/g;
const IN_PLACE = /\b(?:sed|perl) -\w{0,3}i/;
const SCRATCH = /^(?:\/private)?\/(?:tmp|dev)\//;

export function noteChanged(files: Files, paths: readonly string[], position: number): void {
  const others = files.changed.filter(({ path }) => !paths.includes(path));
  files.changed = [...others, ...[...new Set(paths)].map((path) => ({ path, position }))].slice(-MAX_CHANGED);
  files.read = files.read.filter((path) => !paths.includes(path));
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
