// The edits that a command line spells out: a here-document, `echo` or `printf` into a file, and a plain `sed -i`.
import { patchEdits } from "../events/patch.ts";
import type { FileEdit } from "../events/run-bodies.ts";

/** One program of a command line, without its quotes. */
export interface Step {
  words: string[];
  /** The text of its here-document. */
  input?: string;
  output?: { path: string; appends: boolean };
}

const MAY_WRITE = />|<<|\bsed\b/;
const TOKEN = /\d?>&\d|[\d&]?>>?|<<-?|&&|\|\||[;|&\n]|(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s;|&<>"'\\])+/gs;
const SEPARATOR = /^(?:&&|\|\||[;|&\n])$/;
const QUOTED = /"((?:\\.|[^"\\])*)"|'([^']*)'|\\(.)/gs;
/** `s/old/new/` in which neither side has a character that sed would read as more than itself. */
const PLAIN_SUBSTITUTION = /^s([/|#,@])((?:\\[^\w(){}<>+?|]|(?!\1)[^\\*[^$])+)\1((?:\\\W|(?!\1)[^\\&])*)\1g?$/;
const MAX_COMMAND_CHARS = 200_000;

/** If the command failed, those count that came before a later program and after nothing else that could fail. */
export function shellEdits(command: string, hasFailed: boolean): FileEdit[] {
  if (!MAY_WRITE.test(command)) return [];
  const edits: FileEdit[] = [];
  let folder = "";
  for (const step of stepsOf(command)) {
    const [program, target = ""] = step.words;
    const own = editsOfStep(step).map((edit) => ({ ...edit, path: inFolder(folder, edit.path) }));
    if (program === "cd") folder = inFolder(folder, target);
    else if (hasFailed && own.length === 0 && program !== "mkdir") return edits;
    edits.push(...own.filter(({ path }) => !path.startsWith("/dev/")));
  }
  return hasFailed ? [] : edits;
}

export function stepsOf(command: string): Step[] {
  const text = command.slice(0, MAX_COMMAND_CHARS);
  const tokens = new RegExp(TOKEN);
  const nextWord = () => unquoted(tokens.exec(text)?.[0] ?? "");
  const steps: Step[] = [];
  let step: Step = { words: [] };
  let awaited: { step: Step; tag: string } | undefined;
  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    const [token] = match;
    if (token === "\n" && awaited) {
      const end = `${text}\n`.indexOf(`\n${awaited.tag}\n`, match.index);
      if (end < 0) break;
      awaited.step.input = text.slice(match.index + 1, end + 1);
      tokens.lastIndex = end + 1 + awaited.tag.length;
      awaited = undefined;
    }
    if (SEPARATOR.test(token)) {
      steps.push(step);
      step = { words: [] };
    } else if (token.startsWith("<<")) awaited = { step, tag: nextWord() };
    else if (/^[\d&]?>>?$/.test(token)) {
      const path = nextWord();
      if (!token.startsWith("2")) step.output = { path, appends: token.endsWith(">>") };
    } else if (!/^\d?>&|^\\\n$/.test(token)) step.words.push(unquoted(token));
    // A search that finds nothing starts again from the top.
    if (tokens.lastIndex === 0) break;
  }
  return [...steps, step].filter(({ words }) => words.length > 0);
}

function editsOfStep({ words, input, output }: Step): FileEdit[] {
  const [program, ...rest] = words;
  const operands = rest.filter((word) => word !== "" && !/^--?[a-zA-Z][\w.-]*$/.test(word));
  const written = (after: string | undefined, to = output): FileEdit[] =>
    to?.path && after ? [{ path: to.path, ...(to.appends && { before: "" }), after }] : [];
  const withLineBreaks = (text: string) => text.replaceAll("\\n", "\n").replaceAll("\\t", "\t");
  switch (program) {
    case "cat":
      return written(input);
    case "tee":
      return operands.flatMap((path) => written(input, { path, appends: rest.includes("-a") }));
    case "echo":
      return written(`${rest.includes("-e") ? withLineBreaks(operands.join(" ")) : operands.join(" ")}\n`);
    case "printf":
      return written(rest[0] === "%s\\n" ? `${rest.slice(1).join("\n")}\n` : withLineBreaks(rest[0] ?? ""));
    case "sed":
      return rest.some((word) => word.startsWith("-i")) ? substitutions(operands) : [];
    case "apply_patch":
    case "patch":
    case "git":
      return program !== "git" || rest[0] === "apply" ? patchEdits(input ?? "") : [];
    default:
      return [];
  }
}

function substitutions([script = "", ...paths]: string[]): FileEdit[] {
  const [, , before, after] = (PLAIN_SUBSTITUTION.exec(script) ?? []).map((part) => part.replace(/\\(.)/g, "$1"));
  return before && after ? paths.map((path) => ({ path, before, after })) : [];
}

function unquoted(word: string): string {
  return word.replace(
    QUOTED,
    (_, double?: string, single?: string, escaped?: string) =>
      double?.replace(/\\(["\\$`])/g, "$1") ?? single ?? escaped ?? "",
  );
}

function inFolder(folder: string, path: string): string {
  return folder === "" || path.startsWith("/") ? path : `${folder}/${path}`;
}
