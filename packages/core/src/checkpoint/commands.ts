// Just enough of the shell to tell when a later command is a new attempt at an earlier one.

/** One program of a command line. */
export interface Invocation {
  /** The program and its subcommand, such as `go test`. */
  action: string;
  /** What it is narrowed to, such as a file or a test's name. Empty for everything. */
  targets: string[];
  /** A `check` tests, builds or lints. A `lookup` only reads, and fails when it finds nothing. */
  kind: "check" | "lookup" | "other";
}

export interface Parsed extends Invocation {
  text: string;
  /** Nothing but `&&`, `||` or a pipe follows it, so the exit code may be its own. */
  decidesExit: boolean;
}

const MAX_INVOCATIONS = 12;
const MAX_TARGETS = 8;

const WORD = /(?:"(?:\\.|[^"\\]){0,600}"|'[^']{0,600}'|>&\d|[^\s;|&])+|&&|\|\||[;|]/g;
const SEPARATOR = /^(?:&&|\|\||[;|])$/;
/** Words that only say how to start the program that follows them. */
const LAUNCHER =
  /^(?:\w+=.*|env|sudo|time|timeout|\d+s?|npx|bunx|corepack|uvx?|poetry|bundle|run|exec|python3?|-m|do|then|\()$/s;
const HAS_SUBCOMMANDS =
  /^(?:npm|pnpm|yarn|bun|deno|go|cargo|git|gh|make|just|mise|docker|dotnet|mvn|gradlew?|swift|mix|ruff)$/;
const LOOKUP =
  /^(?:cd|ls|cat|head|tail|sed|awk|grep|rg|find|fd|wc|echo|printf|pwd|which|command|type|test|\[|diff|sort|uniq|cut|tr|nl|jq|tree|stat|file|sleep|true|export|set|for|done|if|fi|xargs|tee|ps|pgrep|lsof|curl|wget|gh (?!pr).*|git (?:status|diff|log|show|grep|branch|blame|reflog|cat-file|rev-\w+|ls-\w+|remote|config))$/;
const CHECK =
  /test|spec|lint|check|build|compile|verify|validate|\b(?:tsc|vet|clippy|mypy|pyright|jest|mocha|make|ci|tox)\b/i;
/** The flags of test runners whose value picks tests. */
const FILTER_FLAG = /^(?:--|-run|-[ktp]|--(?:grep|filter|run|test\w*))$/;
/** The flags of package managers whose value picks a package. */
const PACKAGE_FLAG = /^(?:-F|--(?:filter|workspace|prefix|dir|cwd))$/;
const EVERYTHING = /^(?:\.|\.\/|\.\/\.\.\.|run|)$/;

/** Takes the gist of a command, which is one short line. */
export function invocationsOf(command: string): Parsed[] {
  const words: string[] = command.replace(/;$/, "").match(WORD) ?? [];
  const invocations: Parsed[] = [];
  const lastList = words.lastIndexOf(";");
  let start = 0;
  for (const [index, word] of [...words, ";"].entries()) {
    if (!SEPARATOR.test(word)) continue;
    const own = words.slice(start, index);
    const invocation = invocationOf(own.map((each) => each.replace(/["']/g, "")));
    if (invocation) invocations.push({ ...invocation, text: own.join(" "), decidesExit: start > lastList });
    start = index + 1;
  }
  return invocations.slice(-MAX_INVOCATIONS);
}

/** Whether `later` does all that `earlier` did: the same action on the same targets, or on wider ones. */
export function covers(later: Invocation, earlier: Invocation): boolean {
  // Tests cannot run before the code has built.
  if (later.action !== earlier.action && later.action !== earlier.action.replace(/^(go|cargo) build$/, "$1 test"))
    return false;
  if (scriptOf(later) !== scriptOf(earlier)) return false;
  // Any other command is usually retried with mended arguments.
  if (earlier.kind !== "check") return true;
  const [laterPaths, earlierPaths] = [later.targets.filter(isPath), earlier.targets.filter(isPath)];
  const samePaths =
    earlierPaths.length > 0 && earlierPaths.every((path) => laterPaths.some((wider) => isWithin(path, wider)));
  const noNewFilter = later.targets.every((target) => isPath(target) || earlier.targets.includes(target));
  return noNewFilter && (laterPaths.length === 0 || samePaths);
}

function invocationOf(words: string[]): Invocation | null {
  const start = words.findIndex((word) => !LAUNCHER.test(word));
  if (start < 0) return null;
  const [path = "", ...rest] = words.slice(start);
  const program = path.slice(path.lastIndexOf("/") + 1);
  const flag = /^(?:npm|pnpm|yarn|bun)$/.test(program) ? rest.findIndex((word) => PACKAGE_FLAG.test(word)) : -1;
  const inPackage = flag < 0 ? [] : rest.splice(flag, 2).slice(1);
  const targets = targetsOf(rest);
  const action = HAS_SUBCOMMANDS.test(program) ? [program, ...targets.splice(0, 1), ...inPackage].join(" ") : program;
  if (action === "gh pr")
    return { action, targets, kind: /^(?:create|edit|merge)$/.test(targets[0] ?? "") ? "other" : "lookup" };
  const script = scriptOf({ action, targets }) ?? path;
  return { action, targets, kind: rest.includes("--help") ? "lookup" : kindOf(action, script) };
}

function targetsOf(words: string[]): string[] {
  const redirect = words.findIndex((word) => /^\d?[<>]/.test(word));
  const isTarget = (word: string, before = ""): boolean =>
    !word.startsWith("-") &&
    !EVERYTHING.test(word) &&
    !/^-[oC]$/.test(before) &&
    (isPath(word) || !before.startsWith("-") || FILTER_FLAG.test(before));
  const targets = words
    .slice(0, redirect < 0 ? undefined : redirect)
    .filter((word, index) => isTarget(word, words[index - 1]));
  return targets.slice(0, MAX_TARGETS);
}

function kindOf(action: string, script: string): Invocation["kind"] {
  if (LOOKUP.test(action)) return "lookup";
  return !/^g(?:it|h) /.test(action) && CHECK.test(`${action} ${script}`) ? "check" : "other";
}

/** What an interpreter runs, which says more than the interpreter's name does. */
function scriptOf({ action, targets }: Omit<Invocation, "kind">): string | undefined {
  return /^(?:node|bash|sh|ruby|tsx|go run)$/.test(action) ? targets[0] : undefined;
}

function isWithin(path: string, wider: string): boolean {
  const [inner = "", outer = ""] = [path, wider].map((each) => each.replace(/^\.\/|\/(?:\.\.\.)?$/g, ""));
  return inner === outer || inner.startsWith(`${outer}/`) || inner.startsWith(`${outer}::`);
}

function isPath(target: string): boolean {
  return /[/.]/.test(target);
}
