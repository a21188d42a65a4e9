// What the commands that add events to a run have in common.
import { newId } from "@agent-continuity/client/new-id";
import { isContinuityError } from "@agent-continuity/core/errors";
import type { RunFact } from "@agent-continuity/core/events/event";
import { idFromHex } from "@agent-continuity/core/ids";
import { sha256Hex } from "@agent-continuity/core/log/chain";
import type { Outcome, Values } from "../../command.ts";
import type { Context } from "../../context.ts";
import { id, resolveId } from "../../id-parameters.ts";
import { argument, option } from "../../parameters.ts";

export const runParameters = {
  run: argument(option("RUN", "The run")),
  sessionId: id("sess", "The run's session. With it, a run that the store does not know is begun"),
};

/** Appends the facts, all or none. The `event_id` that it prints is the last one's. */
export async function append(
  { run, sessionId }: Values<typeof runParameters>,
  facts: RunFact[],
  context: Context,
): Promise<Outcome> {
  const run_id = await runIdOf(run, sessionId, context);
  const events = facts.map((fact) => ({ ...fact, event_id: newId("evt") }));
  const result = await context.client.durable.appendEvents({ session_id: sessionId, run_id, events, make_run: true });
  const session_id = result.spooled ? sessionId : result.session_id;
  return { data: { ...result.events.at(-1), added: undefined, session_id, run_id, spooled: result.spooled } };
}

/** With a session, a message is kept whatever its run is called: a name that is no run's id always gives the same new one. */
async function runIdOf(typed: string, sessionId: string | undefined, context: Context): Promise<string> {
  try {
    return await resolveId("run", typed, context);
  } catch (error) {
    if (sessionId === undefined || !isContinuityError(error, "not_found")) throw error;
    return idFromHex("run", sha256Hex(`${sessionId}/${typed}`));
  }
}
