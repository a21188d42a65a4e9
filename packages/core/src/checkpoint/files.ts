import { type Heat, USE, warmed } from "./heat.ts";

export interface Files {
  /** Oldest first, each with the position of its last change. */
  changed: { path: string; position: number }[];
  /** The files that were read or named, and not changed. */
  used: Heat;
}

const MAX_CHANGED = 60;
const MAX_USED = 40;
const PATH_CHARS = 200;
const MAX_PER_EVENT = 20;

const PATH_WORD = /[\p{L}\p{N}_@~./*$:-]+/gu;
const FILE =
  /^[^*$:]*[^*$:/.]\.(?:[cm]?[jt]sx?|go|mod|py|rs|rb|java|kt|swift|c|cc|cpp|h|hpp|cs|php|exs?|lua|vue|svelte|md|json|ya?ml|toml|ini|xml|s?css|html|sh|sql|proto|tf|txt)$/;
/** A suffix, a shortened path, a module's version, a product. */
const NOT_A_FILE = /^[_-]\w+\.\w+$|^\.\.\.|^v\d|^(?:Node|Next|Vue)\.js$/;
const REDIRECT_TARGET = /(?:[^\d=>-]>>?|\btee(?: -a)?) ?([^\s;|&<>]{1,200})/g;
const IN_PLACE = /\b(?:sed|perl) -\w{0,3}i/;

export function noteChanged(files: Files, paths: readonly string[], position: number): void {
  const fresh = [...new Set(paths)].filter((path) => path !== "");
  if (fresh.length === 0) return;
  const others = files.changed.filter(({ path }) => !fresh.includes(path));
  files.changed = [...others, ...fresh.map((path) => ({ path, position }))].slice(-MAX_CHANGED);
  files.used = files.used.filter(([mention]) => !fresh.some((path) => isSameFile(path, mention)));
}

/** Counts one use, shared among the files that one event names. Each goes under the fullest path known for it. */
export function noteUsed(files: Files, mentions: readonly string[], share = 1): void {
  const unchanged = mentions
    .slice(0, MAX_PER_EVENT)
    .filter((mention) => !files.changed.some(({ path }) => isSameFile(path, mention)));
  const gains = new Map<string, number>();
  for (const mention of unchanged) {
    const known = files.used.find(([path]) => isSameFile(path, mention) || isSameFile(mention, path));
    if (known && known[0].length < mention.length && !mention.startsWith("/")) known[0] = mention;
    gains.set(known?.[0] ?? mention, Math.round((USE * share) / Math.sqrt(mentions.length)));
  }
  files.used = warmed(files.used, gains, MAX_USED);
}

/** The words of a text that name a source file. */
export function filesNamedIn(text: string): string[] {
  const words = (text.match(PATH_WORD) ?? []).filter((word) => word.length <= PATH_CHARS && word.includes("."));
  const paths = [...new Set(words)].map((word) => word.replace(/:\d.*|[.:]$/, "").replace(/^(?:[.ab]\/|@)/, ""));
  return [...new Set(paths.filter((path) => FILE.test(path) && !NOT_A_FILE.test(path)))];
}

/** The files that a command writes by redirection or edits in place. */
export function filesWrittenBy(command: string): string[] {
  const unquoted = command.replace(/"[^"]{0,2000}"|'[^']{0,2000}'/g, "''");
  const redirected = [...unquoted.matchAll(REDIRECT_TARGET)].map(([, target = ""]) => target);
  const inPlace = unquoted.split(/[;|&\n]/).filter((part) => IN_PLACE.test(part));
  return filesNamedIn([...redirected, ...inPlace].join(" ")).filter((path) => !path.startsWith("/tmp/"));
}

/** A command run in a subfolder, or a message, names a file by the end of its path. */
function isSameFile(path: string, mention: string): boolean {
  return path.endsWith(mention) && (path.length === mention.length || path.at(-mention.length - 1) === "/");
}
