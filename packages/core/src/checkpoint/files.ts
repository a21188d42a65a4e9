import { withoutHereDocument } from "./commands.ts";

export interface FileUse {
  path: string;
  /** Where it was last changed, or for a file that never was, last used. */
  position: number;
}

export interface Files {
  /** Oldest first, as is `read`. */
  changed: FileUse[];
  read: FileUse[];
}

const MAX_CHANGED = 60;
const MAX_READ = 30;
const PATH_CHARS = 200;
const MAX_PER_EVENT = 20;

const PATH_WORD = /[\p{L}\p{N}_@~./*$:-]+/gu;
const FILE =
  /^[^*$:]*[^*$:/.]\.(?:[cm]?[jt]sx?|go|mod|py|rs|rb|java|kt|swift|c|cc|cpp|h|hpp|cs|php|exs?|lua|vue|svelte|md|json|ya?ml|toml|ini|xml|s?css|html|sh|sql|proto|tf|txt)$/;
const REDIRECT_TARGET = /(?:[^\d=>-]>>?|\btee(?: -a)?) ?([^\s;|&<>]{1,200})/g;
const IN_PLACE = /\b(?:sed|perl) -\w{0,3}i/;

export function noteChanged(files: Files, paths: readonly string[], position: number): void {
  files.changed = moveToEnd(files.changed, paths, position).slice(-MAX_CHANGED);
  files.read = files.read.filter(({ path }) => !paths.includes(path));
}

export function noteRead(files: Files, paths: readonly string[], position: number): void {
  const unchanged = paths.filter((path) => !files.changed.some((file) => isSameFile(file.path, path)));
  files.read = moveToEnd(files.read, unchanged, position).slice(-MAX_READ);
}

/** The words of a command or a message that name a source file. */
export function filesNamedIn(text: string): string[] {
  const words = (text.match(PATH_WORD) ?? []).filter((word) => word.length <= PATH_CHARS && word.includes("."));
  const paths = words.map((word) => word.replace(/:\d.*|[.:]$/, "").replace(/^(?:\.\/|@)/, ""));
  return [...new Set(paths.filter((path) => FILE.test(path)))];
}

export function filesWrittenBy(command: string): string[] {
  const line = withoutHereDocument(command);
  const unquoted = line.replace(/"[^"]{0,2000}"|'[^']{0,2000}'/g, "''");
  const redirected = [...unquoted.matchAll(REDIRECT_TARGET)].map(([, target = ""]) => target);
  const inPlace = unquoted.split(/[;|&\n]/).filter((part) => IN_PLACE.test(part));
  return filesNamedIn([...redirected, ...inPlace].join(" ")).filter((path) => !path.startsWith("/tmp/"));
}

/** A command run in a subfolder, or a message, names a file by the end of its path. */
export function isSameFile(path: string, mention: string): boolean {
  return path === mention || path.endsWith(`/${mention}`);
}

function moveToEnd(files: readonly FileUse[], paths: readonly string[], position: number): FileUse[] {
  const fresh = [...new Set(paths)].filter((path) => path !== "" && path.length <= PATH_CHARS).slice(-MAX_PER_EVENT);
  return [...files.filter(({ path }) => !fresh.includes(path)), ...fresh.map((path) => ({ path, position }))];
}

/** A file that was only named counts as in use, under its full path where that is known. */
export function noteMentioned(files: Files, mentions: readonly string[], position: number): void {
  const fullPath = (mention: string): string =>
    files.read.find(({ path }) => isSameFile(path, mention))?.path ?? mention;
  noteRead(files, mentions.slice(0, MAX_PER_EVENT).map(fullPath), position);
}
