// Finds the session to pass on, and brings its record up to date. Hooks need never have been installed.
import { existsSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Client } from "@agent-continuity/client/client";
import { isContinuityError } from "@agent-continuity/core/errors";
import type { SessionView } from "@agent-continuity/core/wire/sessions";
import { conversationsOf } from "../ingest/conversations.ts";
import { firstStored } from "../ingest/destination.ts";
import { type LocalTranscript, localTranscripts } from "../ingest/local-transcripts.ts";
import { embeddedBeside, findSession, moveToServer, storeOfSession, storesOf } from "../ingest/two-stores.ts";
import { type ConversationSource, TranscriptWatcher } from "../ingest/watcher.ts";
import { keyOf } from "../layout.ts";
import { recordBacklog } from "../live/backlog.ts";
import { type AskWhich, chooseTask } from "./choose-task.ts";
import { storedTasks } from "./stored-tasks.ts";

export interface PickedUp {
  /** For the store that has the session. Under a login, that may be the embedded one. */
  client: Client;
  session: SessionView;
  /** Why this one, if the user did not name it. */
  reason: string | null;
}

export async function pickUp(given: Client, cwd: string, sessionId?: string, ask?: AskWhich): Promise<PickedUp> {
  for (const store of storesOf(given)) await recordBacklog(store);
  // Asked first, so that a store that has to start does so while transcripts are being read.
  const stored = sessionId === undefined ? storedTasks(given.home, storesOf(given), cwd) : undefined;
  await Promise.race([stored, nextTurn()]);
  const transcripts = await localTranscripts(given.home, { cwd });
  for (const one of transcripts) {
    one.session_id = (await firstStored(storesOf(given), { ...one, ownSessionId: one.session_id })) ?? one.session_id;
  }
  const choice =
    stored && (await chooseTask(given, cwd, { stored, transcripts, isClosed: (id) => isClosed(given, id), ask }));
  const session_id = sessionId ?? choice?.session.session_id ?? "";
  const chosen = transcripts.filter((transcript) => transcript.session_id === session_id);
  for (const source of sourcesOf(given.home, session_id, chosen)) await new TranscriptWatcher(source).record(given);

  const reason = choice?.reason ?? null;
  for (const client of new Set([storeOfSession(given, session_id), ...storesOf(given)])) {
    const session = await findSession(client, session_id);
    if (session?.moved_to === null) return { client, session, reason };
  }
  return { client: given, session: await given.getSession({ session_id }), reason };
}

/** Moves a task that was kept in the embedded store to the team's server, where there is one. */
export async function moveToTeam(server: Client, picked: PickedUp): Promise<PickedUp> {
  if (picked.client !== embeddedBeside(server)) return picked;
  const { session_id } = await moveToServer(server, picked.session.session_id);
  return { ...picked, client: server, session: await server.getSession({ session_id }) };
}

/** A session that the list left out may be new, in another project, or one that the user is done with. */
async function isClosed(client: Client, session_id: string): Promise<boolean> {
  try {
    const { status, moved_to } = await storeOfSession(client, session_id).getSession({ session_id });
    return status !== "active" || (moved_to !== null && moved_to !== client.store.address);
  } catch (error) {
    if (!isContinuityError(error, "not_found", "gone", "denied")) throw error;
    return error.code !== "not_found";
  }
}

/** Oldest first, with the session's conversations that hooks found in other folders. */
function sourcesOf(home: string, sessionId: string, here: LocalTranscript[]): ConversationSource[] {
  const keys = new Set(here.map(keyOf));
  const elsewhere = conversationsOf(home, sessionId).flatMap(({ transcript, ...conversation }) =>
    transcript !== undefined && existsSync(transcript) && !keys.has(keyOf(conversation))
      ? { ...conversation, transcript }
      : [],
  );
  return [...elsewhere, ...here.toReversed()];
}
