// Without our plugin, a custom command's filled template has no mark. It is known by the template on the disk.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { findWorkTree, realPath } from "@agent-continuity/home/work-tree";
import { parse } from "jsonc-parser";
import { asRow, asText } from "../transcript/loose-json.ts";
import { globalFolder } from "./settings.ts";

const FRONT_MATTER = /^---\r?\n(?:.*?\n)??---[^\n]*/s;
/** Where the arguments go, or a shell command's output. */
const HOLE = /(\$ARGUMENTS|\$\d+|!`[^`]+`)/;
/** A person could type a shorter template's words by chance. */
const MIN_OWN_CHARS = 32;

export interface CustomCommand {
  name: string;
  template: string;
}

/** The commands that OpenCode offers in `cwd`, the nearest first. */
export function customCommands(cwd: string | undefined): CustomCommand[] {
  const { env } = process;
  const above = cwd !== undefined && path.isAbsolute(cwd) ? foldersUpTo(realPath(cwd), findWorkTree(cwd)?.root) : [];
  const folders = [
    ...[...above, homedir()].map((folder) => path.join(folder, ".opencode")),
    ...(env.OPENCODE_CONFIG_DIR ? [env.OPENCODE_CONFIG_DIR] : []),
    globalFolder(homedir(), env),
  ];
  const configs = [...above, ...folders].flatMap((folder) =>
    ["opencode.json", "opencode.jsonc"].map((name) => path.join(folder, name)),
  );
  return [
    ...folders.flatMap((folder) => ["command", "commands"].flatMap((name) => inFolder(path.join(folder, name)))),
    ...[...configs, env.OPENCODE_CONFIG ?? ""].flatMap(inConfig),
  ];
}

/** The command that gives `text`. Of several, it is the one that leaves least to its arguments. */
export function commandGiving(text: string, commands: CustomCommand[]): { name: string; words: string } | undefined {
  return commands
    .flatMap(({ name, template }) => {
      const words = argumentsIn(text.trim(), template.trim());
      return words === undefined ? [] : { name, words };
    })
    .toSorted((one, other) => one.words.length - other.words.length)[0];
}

/** Undefined when `template` does not give `text`, or when the person's words cannot be told from the rest. */
function argumentsIn(text: string, template: string): string | undefined {
  const takesArguments = /\$(?:ARGUMENTS|\d)/.test(template);
  const { fixed, gaps } = shapeOf(takesArguments ? template : `${template}\n\n$ARGUMENTS`);
  const fillings = fixed.join("").length < MIN_OWN_CHARS ? undefined : textBetween(fixed, text);
  if (!fillings) return undefined;
  const given = new Map<string, string>();
  for (const [index, holes] of gaps.entries()) {
    const placeholders = holes.filter((hole) => hole.startsWith("$"));
    const [name, words] = [placeholders.join(), fillings[index]?.trim() ?? ""];
    if (name === "") continue;
    if (placeholders.length < holes.length || (given.get(name) ?? words) !== words) return undefined;
    given.set(name, words);
  }
  const inOrder = [...given].toSorted(([one], [other]) => one.localeCompare(other, "en", { numeric: true }));
  const byPosition = inOrder.map(([, words]) => words).join(" ");
  return given.get("$ARGUMENTS") ?? byPosition;
}

/** A template's fixed texts, and the holes between each and the next. Holes with only space between them are one gap. */
function shapeOf(template: string): { fixed: string[]; gaps: string[][] } {
  const [first = "", ...rest] = template.split(HOLE);
  const [fixed, gaps]: [string[], string[][]] = [[first], []];
  for (let index = 0; index < rest.length; index += 2) {
    const [hole = "", after = ""] = rest.slice(index, index + 2);
    if (gaps.length < fixed.length) gaps.push([]);
    gaps.at(-1)?.push(hole);
    if (after.trim() !== "" || index + 2 === rest.length) fixed.push(after);
  }
  // The filled template is trimmed, so an empty gap at either end takes the space beside it along.
  if (fixed.at(-1) === "") fixed.splice(-2, 1, fixed.at(-2)?.trimEnd() ?? "");
  if (fixed[0] === "") fixed[1] = fixed[1]?.trimStart() ?? "";
  return { fixed, gaps };
}

function textBetween([first = "", ...rest]: string[], text: string): string[] | undefined {
  if (!text.startsWith(first) || !text.endsWith(rest.at(-1) ?? "")) return undefined;
  const between: string[] = [];
  let from = first.length;
  for (const [index, next] of rest.entries()) {
    const to = index === rest.length - 1 ? text.length - next.length : text.indexOf(next, from);
    if (to < from) return undefined;
    between.push(text.slice(from, to));
    from = to + next.length;
  }
  return between;
}

function foldersUpTo(folder: string, top: string | undefined): string[] {
  const parent = path.dirname(folder);
  const isTop = parent === folder || folder === top;
  return isTop ? [folder] : [folder, ...foldersUpTo(parent, top)];
}

function inFolder(folder: string): CustomCommand[] {
  const names = ifReadable(() => readdirSync(folder, { recursive: true, encoding: "utf8" })) ?? [];
  return names
    .filter((name) => name.endsWith(".md"))
    .map((name) => ({
      name: name.slice(0, -".md".length),
      template: fileText(path.join(folder, name)).replace(FRONT_MATTER, ""),
    }));
}

function inConfig(file: string): CustomCommand[] {
  return Object.entries(asRow(asRow(parse(fileText(file))).command)).map(([name, command]) => ({
    name,
    template: asText(asRow(command).template) ?? "",
  }));
}

function fileText(file: string): string {
  return ifReadable(() => (statSync(file).isFile() ? new TextDecoder().decode(readFileSync(file)) : "")) ?? "";
}

/** Most of these places do not exist, and none is a reason to fail an import. */
function ifReadable<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
