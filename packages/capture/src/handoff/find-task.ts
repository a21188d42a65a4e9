// The task that `continue` or `start` is to work on, whether or not the team's server answers.
import type { Client } from "@agent-continuity/client/client";
import { isOutage } from "@agent-continuity/client/transport/failures";
import { type ContinuityError, isContinuityError } from "@agent-continuity/core/errors";
import type { SessionView } from "@agent-continuity/core/wire/sessions";
import { localTranscripts } from "../ingest/local-transcripts.ts";
import { titleOf } from "../ingest/titles.ts";
import { embeddedBeside, storeOfSession } from "../ingest/two-stores.ts";
import { storeForNewWork } from "../ingest/where.ts";
import { type AskWhich, chooseTask } from "./choose-task.ts";
import { pickUp } from "./pick-up.ts";

export type Task = {
  /** For the store that has the session. */
  client: Client;
  session_id: string;
  /** Why this one, if the user did not name it. */
  reason: string | null;
} & ({ session: SessionView } | { session?: undefined; outage: ContinuityError });

export async function findTask(client: Client, cwd: string, sessionId?: string, ask?: AskWhich): Promise<Task> {
  try {
    const picked = await pickUp(client, cwd, sessionId, ask);
    return { ...picked, session_id: picked.session.session_id };
  } catch (outage) {
    if (!isOutage(outage) || client.store.kind !== "remote") throw outage;
    const chosen = sessionId === undefined ? await chooseUnaided(client, cwd, outage, ask) : undefined;
    const [session_id, reason] = [chosen?.session.session_id ?? sessionId ?? "", chosen?.reason ?? null];
    const embedded = embeddedBeside(client);
    if (embedded !== storeOfSession(client, session_id)) return { client, session_id, reason, outage };
    return { ...(await findTask(embedded, cwd, session_id)), reason };
  }
}

/** Among this clone's transcripts. Without any, it is the outage that the user needs to hear of. */
async function chooseUnaided(client: Client, cwd: string, outage: ContinuityError, ask: AskWhich | undefined) {
  const transcripts = await localTranscripts(client.home, { cwd });
  return chooseTask(client, cwd, { transcripts, stored: Promise.resolve([]), isClosed: async () => false, ask }).catch(
    (error: unknown) => Promise.reject(isContinuityError(error, "not_found") ? outage : error),
  );
}

/** A new session for `text`, in the store that a conversation begun in this folder would go to. */
export async function newTask(given: Client, cwd: string, text: string): Promise<Task> {
  const client = await storeForNewWork(given, cwd).catch((error: unknown) => {
    // Only the server could say that this is the team's work.
    if (!isOutage(error)) throw error;
    return given.with({ local: true });
  });
  // The title is cut short, so a secret must be taken out first, with the store's own patterns if it answers.
  await client.getSettings().catch(() => undefined);
  const title = titleOf(text, "", (words) => client.redactor().text(words));
  const { session_id } = await client.durable.createSession({ title });
  try {
    return { client, session_id, reason: null, session: await client.getSession({ session_id }) };
  } catch (outage) {
    if (!isOutage(outage)) throw outage;
    return { client, session_id, reason: null, outage };
  }
}
