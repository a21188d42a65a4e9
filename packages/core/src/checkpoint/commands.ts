// Just enough of the shell to tell when a later command is a new attempt at an earlier one.

/** One program of a command line. */
export interface Invocation {
  /** The program and its subcommands, such as `go test`. */
  action: string;
  /** What it is narrowed to, such as a file or a test's name. Empty for everything. */
  targets: string[];
  /** A `check` tests, builds or lints. A `lookup` only reads, and fails when it finds nothing. */
  kind: "check" | "lookup" | "other";
}

const MAX_INVOCATIONS = 8;
const MAX_WORDS = 12;
const WORD_CHARS = 80;

const WORD = /"(?:\\.|[^"\\]){0,600}"|'[^']{0,2000}'|\d?>&\d|&&|\|\||[;|\n]|[^\s;|&]+/g;
const SEPARATOR = /^(?:&&|\|\||[;|\n])$/;
/** Words that only say how to start the program that follows them. */
const LAUNCHER =
  /^(?:\w+=.*|env|sudo|time|timeout|\d+s?|npx|bunx|uvx?|poetry|bundle|run|exec|python3?|-m|do|then|\()$/s;
const HAS_SUBCOMMANDS =
  /^(?:npm|pnpm|yarn|bun|deno|go|cargo|git|gh|make|just|mise|docker|dotnet|mvn|gradlew?|swift|mix|ruff|golangci-lint)$/;
const LOOKUP =
  /^(?:cd|ls|cat|head|tail|sed|awk|grep|rg|find|fd|wc|echo|printf|pwd|which|command|type|test|\[|diff|sort|uniq|cut|tr|nl|jq|tree|stat|file|sleep|true|export|set|for|done|if|fi|xargs|tee|ps|lsof|git (?:status|diff|log|show|grep|branch|rev-parse|ls-files|remote|config))$/;
const CHECK = /test|spec|lint|check|build|compile|verify|\b(?:tsc|vet|clippy|mypy|pyright|jest|mocha|make|ci|tox)\b/i;
const EVERYTHING = /^(?:\.|\.\/|\.\/\.\.\.)$/;

/** Takes the gist of a command, which is short and has no here-documents. */
export function invocationsOf(command: string): Invocation[] {
  const lines: string[][] = [[]];
  for (const word of command.match(WORD) ?? []) {
    if (SEPARATOR.test(word)) lines.push([]);
    else lines.at(-1)?.push(word.replace(/^["']|["']$/g, "").slice(0, WORD_CHARS));
  }
  return lines.flatMap(invocationOf).slice(0, MAX_INVOCATIONS);
}

/** Whether `later` does all that `earlier` did: the same action on the same targets, or on wider ones. */
export function covers(later: Invocation, earlier: Invocation): boolean {
  if (later.action !== earlier.action) return false;
  if (later.targets.length === 0) return true;
  const within = (target: string): boolean => later.targets.some((wider) => isWithin(target, wider));
  const narrower = later.targets.every((target) => earlier.targets.some((own) => isWithin(own, target)));
  return earlier.targets.length > 0 && (narrower || (earlier.targets.every(within) && !later.targets.some(isTestName)));
}

function invocationOf(line: string[]): Invocation[] {
  const start = line.findIndex((word) => !LAUNCHER.test(word));
  if (start < 0 || line[start]?.startsWith("#")) return [];
  const [path = "", ...rest] = line.slice(start, start + MAX_WORDS);
  const program = path.slice(path.lastIndexOf("/") + 1);
  const redirect = rest.findIndex((word) => /^\d?[<>]/.test(word));
  const targets = rest.slice(0, redirect < 0 ? undefined : redirect).filter((word) => !/^-|^run$/.test(word));
  const action = HAS_SUBCOMMANDS.test(program) ? [program, ...targets.splice(0, 1)].join(" ") : program;
  return [{ action, targets: targets.filter((target) => !EVERYTHING.test(target)), kind: kindOf(action, path) }];
}

function kindOf(action: string, path: string): Invocation["kind"] {
  if (LOOKUP.test(action)) return "lookup";
  return !/^g(?:it|h) /.test(action) && CHECK.test(`${action} ${path}`) ? "check" : "other";
}

function isWithin(target: string, wider: string): boolean {
  const folder = wider.replace(/\/(?:\.\.\.)?$/, "");
  return target === wider || target === folder || target.startsWith(`${folder}/`) || target.startsWith(`${folder}::`);
}

function isTestName(target: string): boolean {
  return !/[/.]/.test(target);
}
