import type { Command } from "../command.ts";
import { columns } from "../views/table.ts";
import { globalParameters, type Named, parametersOfKind, termOf, usageOf } from "./syntax.ts";

const TEXT_WIDTH = 100;
const MEANING_WIDTH = 78;

export function commandHelp(name: string, command: Command): string {
  const positional = [...parametersOfKind(command, "argument"), ...parametersOfKind(command, "rest")];
  const sections = [
    `${command.summary}.`,
    command.details && wrap(command.details, TEXT_WIDTH),
    section("Usage", usageOf(name, command)),
    parameterSection("Arguments", positional),
    parameterSection("Options", parametersOfKind(command, "option")),
    parameterSection("Global options", Object.entries(globalParameters)),
    definitionSection("In its JSON", Object.entries(command.resultFields ?? {})),
    section("Examples", command.examples.join("\n")),
  ];
  return sections.filter(Boolean).join("\n\n");
}

export function section(heading: string, body: string): string {
  return body === "" ? "" : `${heading}:\n${body.replace(/^/gm, "  ")}`;
}

export function parameterSection(heading: string, named: Named[]): string {
  return definitionSection(
    heading,
    named.map((entry) => [termOf(entry), meaningOf(entry)]),
  );
}

function definitionSection(heading: string, definitions: [term: string, meaning: string][]): string {
  const rows = definitions.flatMap(([term, meaning]) =>
    wrap(meaning, MEANING_WIDTH)
      .split("\n")
      .map((line, index) => [index === 0 ? term : "", line]),
  );
  return section(heading, columns(rows));
}

export function meaningOf([, { help, choices = [] }]: Named): string {
  return choices.length > 1 ? `${help} (${choices.join(", ")})` : help;
}

/** Breaks lines at spaces, so that none is longer than `width` unless a single word is. */
function wrap(text: string, width: number): string {
  return text.replace(new RegExp(`(?=.{${width + 1}})(.{1,${width}}) `, "g"), "$1\n");
}
