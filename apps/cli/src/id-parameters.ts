import { ContinuityError } from "@agent-continuity/core/errors";
import { idPattern } from "@agent-continuity/core/ids";
import type { Context } from "./context.ts";
import { argument, option, type Parameter, parsed } from "./parameters.ts";

const KINDS = {
  sess: { noun: "session", placeholder: "SESS", listedBy: "list --all" },
  run: { noun: "run", placeholder: "RUN", listedBy: "run-list SESS" },
  art: { noun: "artifact", placeholder: "ID", listedBy: "artifact-list SESS" },
  snap: { noun: "snapshot", placeholder: "SNAP", listedBy: "snapshot-list SESS" },
  tok: { noun: "token", placeholder: "ID", listedBy: "admin token-list" },
};

export type IdKind = keyof typeof KINDS;

/** The whole id that `typed` is, or is the unique start of. The `sess_` may be left out. */
export async function resolveId(kind: IdKind, typed: string, context: Context): Promise<string> {
  // A note is a session with the same digits, which is how `push`, `erase` and `delete` reach it.
  const given = kind === "sess" ? typed.replace(/^note_/, "") : typed;
  const prefix = given.startsWith(`${kind}_`) ? given : `${kind}_${given}`;
  const couldMatch = /^[a-z]+_[0-9a-f]{1,32}$/.test(prefix);
  if (kind === "sess" && couldMatch) await turnToStoreOf(prefix, context);
  if (idPattern(kind).test(prefix)) return prefix;

  const { noun, listedBy } = KINDS[kind];
  const ids = couldMatch ? await idsStartingWith(prefix, context) : [];
  const [only, ...others] = ids;
  if (only === undefined) {
    throw new ContinuityError("not_found", `There is no ${noun} ${JSON.stringify(typed)}.`, {
      hint: `See \`agent-continuity ${listedBy}\`.`,
    });
  }
  if (others.length === 0) return only;
  throw new ContinuityError("invalid_input", `More than one ${noun} starts with ${typed}.`, {
    hint: `Type more of the id: ${ids.join(", ")}.`,
  });
}

/** Under a login, a conversation that was kept on this machine is found there with no `--local`. */
async function turnToStoreOf(session: string, context: Context): Promise<void> {
  if (context.globals.server !== undefined || context.client.store.kind !== "remote") return;
  const { storeOfSession } = await import("@agent-continuity/capture/ingest/two-stores");
  context.turnTo(storeOfSession(context.client, session));
}

async function idsStartingWith(prefix: string, { client }: Context): Promise<string[]> {
  if (!prefix.startsWith("tok_")) return (await client.completeId({ prefix })).ids;
  const { tokens } = await client.listTokens();
  return tokens.map(({ token_id }) => token_id).filter((tokenId) => tokenId.startsWith(prefix));
}

/** An id, or a unique start of one. The command gets the whole id. */
export function id(kind: IdKind, help = `The ${KINDS[kind].noun}`): Parameter<string | undefined> {
  return parsed(KINDS[kind].placeholder, help, (typed, context) => resolveId(kind, typed, context));
}

export const sessionArgument: Parameter<string> = argument(id("sess"));
export const branchArgument: Parameter<string> = argument(option("BR", "A branch's id or name"));
export const branchOption: Parameter<string | undefined> = option(
  "BR",
  "A branch's id or name; by default your current one",
);
/** For a command that acts on all of a session, so that a script may pass the same `--branch` to every command. */
export const anyBranchOption: Parameter<void> = {
  ...option("BR", "Stop unless the session has this branch. The command still covers all of its branches"),
  async read(typed, context, label, { session } = {}) {
    const branch = typed.at(-1);
    if (branch === undefined) return;
    if (typeof session !== "string") throw new ContinuityError("invalid_input", `${label} needs a session.`);
    await context.client.readLog({ session_id: session, branch, limit: 1 });
  },
};
