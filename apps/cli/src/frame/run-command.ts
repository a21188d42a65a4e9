import type { Client } from "@agent-continuity/client/client";
import { isContinuityError } from "@agent-continuity/core/errors";
import { printableJson } from "@agent-continuity/core/text/terminal";
import type { Command, Outcome } from "../command.ts";
import { type Context, createContext, type GlobalOptions } from "../context.ts";
import { reportFailure } from "./failure.ts";
import { assign, scan, type Typed } from "./parse.ts";
import { globalParameters, labelOf } from "./syntax.ts";

/** The commands that an operator runs beside a server, with the server's own environment. */
const ADMINISTERING = /^\S+ (?:admin |restore$)/;

/** Parses, runs and prints one command, and sets the exit code. `name` is how its help shows it. */
export async function runCommand(name: string, command: Command, argv: string[]): Promise<void> {
  const typed = scan(argv, command);
  const globals = globalsOf(typed, command);
  try {
    const context = createContext(globals, { administers: ADMINISTERING.test(name) });
    if (typed.options.has("help")) {
      const { commandHelp } = await import("./help.ts");
      return await context.print(commandHelp(name, command));
    }
    const assigned = assign(typed, name, command);
    const run = async (within: Context) => command.run(await readValues(assigned, command, within), within);
    const outcome = await run(context)
      .catch(async (error: unknown) => {
        if (!(await isKeptLocally(error, assigned, context))) throw error;
        return run(createContext({ ...globals, local: true }));
      })
      .finally(() => context.progress(""));
    if (!outcome) return;
    await context.print(await render(outcome, globals));
    process.exitCode = outcome.exitCode;
  } catch (error) {
    process.exitCode = reportFailure(error, globals.format);
  }
}

/** Under a login, a session that the server lacks may be the embedded store's. Standard input cannot be read again. */
async function isKeptLocally(error: unknown, assigned: Map<string, string[]>, context: Context): Promise<boolean> {
  const [session] = ["session", "source"].flatMap((key) => assigned.get(key) ?? []);
  const mayRetry = isContinuityError(error, "not_found") && !assigned.get("input")?.length && !context.globals.server;
  if (!mayRetry || !session || !/^(?:sess_)?[0-9a-f]{1,32}$/.test(session)) return false;
  const { embeddedBeside } = await import("@agent-continuity/capture/ingest/two-stores");
  const has = async (client: Client | undefined) =>
    (await client?.completeId({ prefix: session.replace(/^(?:sess_)?/, "sess_") }))?.ids.length;
  return Boolean(await has(embeddedBeside(context.client))) && !(await has(context.client));
}

export function globalsOf({ options }: Typed, { forPeople }: Pick<Command, "forPeople"> = {}): GlobalOptions {
  const isWatched = forPeople && process.stdout.isTTY && !options.has("pretty");
  const format = options.get("format")?.at(-1) ?? (isWatched ? "text" : "json");
  return {
    home: options.get("home")?.at(-1),
    server: options.get("server")?.at(-1),
    local: options.has("local"),
    format: format === "text" ? "text" : "json",
    pretty: options.has("pretty"),
  };
}

async function readValues(assigned: Map<string, string[]>, command: Command, context: Context) {
  const values: Record<string, unknown> = {};
  await globalParameters.format.read(assigned.get("format") ?? [], context, "--format");
  for (const [key, parameter] of Object.entries(command.parameters)) {
    values[key] = await parameter.read(assigned.get(key) ?? [], context, labelOf([key, parameter]), values);
  }
  return values;
}

async function render({ data, text }: Outcome, { format, pretty }: GlobalOptions): Promise<string> {
  if (format === "json") return printableJson(data, pretty ? 2 : undefined);
  if (text) return text().trimEnd();
  const { fields } = await import("../views/fields.ts");
  return fields(data);
}
