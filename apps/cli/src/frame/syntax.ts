// How parameters are written on a command line, for the parser, the help and the completion alike.
import type { Command } from "../command.ts";
import { choice, flag, option, type Parameter } from "../parameters.ts";

export const globalParameters = {
  home: option("DIR", "The home folder (AGENT_CONTINUITY_HOME)"),
  server: option("URL", "A team's server (AGENT_CONTINUITY_URL, with AGENT_CONTINUITY_TOKEN)"),
  local: flag("Use the embedded store, even after login"),
  format: choice("FORMAT", "JSON for programs, or text for people", ["json", "text"]),
  pretty: flag("Indent the JSON"),
};

export type Named = [key: string, parameter: Parameter<unknown>];

export function parametersOfKind(
  { parameters }: Pick<Command, "parameters">,
  kind: Parameter<unknown>["kind"],
): Named[] {
  return Object.entries(parameters).filter(([, parameter]) => parameter.kind === kind);
}

/** `--dry-run` for the option `dryRun`; an argument goes by its placeholder. */
export function labelOf([key, { kind, placeholder = key }]: Named): string {
  return kind === "option" ? `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}` : placeholder;
}

/** Such as `--title T` or `FILE…`. */
export function termOf(named: Named): string {
  const [, { kind, placeholder, repeats }] = named;
  if (kind === "option") return [labelOf(named), placeholder].filter(Boolean).join(" ");
  return `${kind === "rest" ? "-- " : ""}${labelOf(named)}${repeats ? "…" : ""}`;
}

export function usageOf(name: string, command: Command): string {
  const ordered = (["argument", "option", "rest"] as const).flatMap((kind) => parametersOfKind(command, kind));
  const terms = ordered.map((named) => {
    const [, { kind, required, repeats }] = named;
    const term = required ? termOf(named) : `[${termOf(named)}]`;
    return kind === "option" && repeats ? `${term}…` : term;
  });
  return [name, ...terms].join(" ");
}
