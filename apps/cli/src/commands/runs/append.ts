// What the commands that add events to a run have in common.
import { newId } from "@agent-continuity/client/new-id";
import type { RunFact } from "@agent-continuity/core/events/event";
import type { Outcome, Values } from "../../command.ts";
import type { Context } from "../../context.ts";
import { id } from "../../id-parameters.ts";
import { argument } from "../../parameters.ts";

export const runParameters = {
  run: argument(id("run")),
  sessionId: id("sess", "The run's session. With it, a run that the store does not know is begun"),
};

/** Appends the facts, all or none. The `event_id` that it prints is the last one's. */
export async function append(
  { run, sessionId }: Values<typeof runParameters>,
  facts: RunFact[],
  { client }: Context,
): Promise<Outcome> {
  const events = facts.map((fact) => ({ ...fact, event_id: newId("evt") }));
  const result = await client.durable.appendEvents({ session_id: sessionId, run_id: run, events, make_run: true });
  const session_id = result.spooled ? sessionId : result.session_id;
  return { data: { ...result.events.at(-1), added: undefined, session_id, run_id: run, spooled: result.spooled } };
}
