import { parseArgs } from "node:util";
import { ContinuityError } from "@agent-continuity/core/errors";
import type { Command } from "../command.ts";
import { flag } from "../parameters.ts";
import { suggest } from "./suggest.ts";
import { globalParameters, labelOf, type Named, parametersOfKind, termOf, usageOf } from "./syntax.ts";

/** A command line, taken apart but not yet judged, so that even its faults can be reported in the format it asks for. */
export interface Typed {
  /** By parameter key: one entry for each time that it was given. */
  options: Map<string, string[]>;
  positionals: { value: string; index: number }[];
  rest: string[];
  faults: string[];
}

const help = flag("Show help");
/** No option has a space or a letter beyond ASCII in its name, so "- Add codes" is a text. */
const DASHED_TEXT = /^-[^=]*[^!-~]/;
/** Hides such a text's dash from the tokenizer. No argument can hold this character. */
const MASK = "\0";

export function scan(argv: string[], command: Pick<Command, "parameters">): Typed {
  const named = [...Object.entries({ ...globalParameters, help }), ...parametersOfKind(command, "option")];
  const byLabel = new Map(named.map((entry) => [labelOf(entry), entry]));
  byLabel.set("-h", ["help", help]);
  const takesRest = parametersOfKind(command, "rest").length > 0;

  const typed: Typed = { options: new Map(), positionals: [], rest: [], faults: [] };
  for (const token of tokenize(argv, named)) {
    if (token.kind === "option-terminator" && takesRest) return { ...typed, rest: argv.slice(token.index + 1) };
    if (token.kind === "positional") typed.positionals.push({ index: token.index, value: unmasked(token.value) });
    if (token.kind === "option")
      addOption(typed, token.rawName, token.value && unmasked(token.value), byLabel, takesRest);
  }
  return typed;
}

function tokenize(argv: string[], named: Named[]) {
  const args = argv.map((word) => (DASHED_TEXT.test(word) ? MASK + word : word));
  const types = named.map(
    (entry) => [labelOf(entry).slice(2), { type: entry[1].placeholder ? "string" : "boolean" }] as const,
  );
  // Strict parsing would refuse a text that starts with a dash.
  return parseArgs({ args, options: Object.fromEntries(types), strict: false, tokens: true }).tokens;
}

function unmasked(value: string): string {
  return value.replace(MASK, "");
}

function addOption(
  { options, faults }: Typed,
  label: string,
  value: string | undefined,
  byLabel: Map<string, Named>,
  takesRest: boolean,
): void {
  const known = byLabel.get(label);
  if (!known) {
    const advice =
      suggest(
        label,
        [...byLabel.keys()].filter((other) => other.startsWith("--")),
      ) ||
      (takesRest
        ? " An option for another program goes after --."
        : " An argument that starts with a dash goes after --.");
    faults.push(`There is no option ${label}.${advice}`);
    return;
  }
  const [key, { placeholder }] = known;
  if (placeholder && value === undefined) faults.push(`${label} needs a value.`);
  else if (!placeholder && value !== undefined) faults.push(`${label} takes no value.`);
  else options.set(key, [...(options.get(key) ?? []), value ?? ""]);
}

/** What was typed for each of a command's parameters. Refuses a command line that does not fit them. */
export function assign(typed: Typed, name: string, command: Command): Map<string, string[]> {
  const assigned = new Map(typed.options);
  const remaining = typed.positionals.map(({ value }) => value);
  for (const [key, { repeats }] of parametersOfKind(command, "argument")) {
    assigned.set(key, remaining.splice(0, repeats ? remaining.length : 1));
  }
  for (const [key] of parametersOfKind(command, "rest")) assigned.set(key, typed.rest);

  const missing = Object.entries(command.parameters).filter(
    ([key, { required }]) => required && !assigned.get(key)?.length,
  );
  const [fault] = [
    ...typed.faults,
    ...remaining.map((extra) => `${JSON.stringify(extra)} is one argument too many.`),
    ...missing.map((named) => `${termOf(named)} is missing.`),
  ];
  if (fault) throw new ContinuityError("invalid_input", fault, { hint: `Usage: ${usageOf(name, command)}` });
  return assigned;
}
