import type { Command } from "../command.ts";
import { columns } from "../views/table.ts";
import { globalParameters, type Named, parametersOfKind, termOf, usageOf } from "./syntax.ts";

export function commandHelp(name: string, command: Command): string {
  const positional = [...parametersOfKind(command, "argument"), ...parametersOfKind(command, "rest")];
  const sections = [
    `${command.summary}.`,
    command.details && wrap(command.details),
    section("Usage", usageOf(name, command)),
    parameterSection("Arguments", positional),
    parameterSection("Options", parametersOfKind(command, "option")),
    parameterSection("Global options", Object.entries(globalParameters)),
    section("Examples", command.examples.join("\n")),
  ];
  return sections.filter(Boolean).join("\n\n");
}

export function section(heading: string, body: string): string {
  return body === "" ? "" : `${heading}:\n${body.replace(/^/gm, "  ")}`;
}

export function parameterSection(heading: string, named: Named[]): string {
  return section(heading, columns(named.map((entry) => [termOf(entry), meaningOf(entry)])));
}

export function meaningOf([, { help, choices = [] }]: Named): string {
  return choices.length > 1 ? `${help} (${choices.join(", ")})` : help;
}

function wrap(paragraphs: string): string {
  return paragraphs.replace(/(.{1,100})(?: |$)/gm, "$1\n").replace(/\n(\n|$)/g, "$1");
}
