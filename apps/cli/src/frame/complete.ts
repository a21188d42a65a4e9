import type { Command, Commands } from "../command.ts";
import type { Context } from "../context.ts";
import type { Parameter } from "../parameters.ts";
import { scan } from "./parse.ts";
import { globalsOf } from "./run-command.ts";
import { globalParameters, labelOf, parametersOfKind } from "./syntax.ts";

const NO_COMMAND = { parameters: {} };
const SESSIONS_WAIT_MS = 1000;

/** What the last word of a command line could be. */
export async function completeWords(words: string[], commands: Commands, context: Context): Promise<string[]> {
  const current = words.at(-1) ?? "";
  const candidates = await candidatesAfter(words.slice(0, -1), current, commands, context);
  return [...new Set(candidates)].filter((candidate) => candidate.startsWith(current));
}

async function candidatesAfter(
  before: string[],
  current: string,
  commands: Commands,
  context: Context,
): Promise<readonly string[]> {
  const typed = scan(before, NO_COMMAND)
    .positionals.map(({ value }) => `${value} `)
    .join("");
  const [name, load] = [...commands].find(([candidate]) => typed.startsWith(`${candidate} `)) ?? [];
  const command: Pick<Command, "parameters"> = load ? (await load()).command : NO_COMMAND;

  const options = [...parametersOfKind(command, "option"), ...Object.entries(globalParameters)];
  const awaitingValue = options.find((named) => named[1].placeholder && labelOf(named) === before.at(-1));
  if (awaitingValue) return valuesOf(awaitingValue[1], before, context);
  if (current.startsWith("-")) return [...options.map(labelOf), "--help"];
  if (name === undefined) return nextWords(typed, commands);

  const given = scan(before, command).positionals.length - name.split(" ").length;
  const next = parametersOfKind(command, "argument")[given];
  return next ? valuesOf(next[1], before, context) : [];
}

function nextWords(typed: string, commands: Commands): string[] {
  const family = [...commands.keys()].filter((name) => name.startsWith(typed));
  return family.map((name) => name.slice(typed.length).replace(/ .*/, ""));
}

async function valuesOf(
  { choices = [], placeholder }: Parameter<unknown>,
  before: string[],
  context: Context,
): Promise<readonly string[]> {
  if (!placeholder?.includes("SESS")) return choices;
  const { home, server, local } = globalsOf(scan(before, NO_COMMAND));
  const client = context.connect({ home, server, local, waitForDaemon: false, timeoutMs: SESSIONS_WAIT_MS });
  const { sessions } = await client.listSessions();
  return sessions.map(({ session_id }) => session_id);
}
