// Where notes are kept under a login, which leaves a person with two stores.
import { isPaused, readConsent } from "@agent-continuity/capture/ingest/consent";
import { storeForNewWork } from "@agent-continuity/capture/ingest/where";
import { ownSession } from "@agent-continuity/capture/live/own-conversation";
import type { Client } from "@agent-continuity/client/client";
import { projectAt } from "@agent-continuity/client/project";
import { isContinuityError } from "@agent-continuity/core/errors";
import type { Output } from "@agent-continuity/core/wire/contract";
import { readConfig } from "@agent-continuity/home/config";
import { loginAt } from "@agent-continuity/home/login";
import type { Context } from "../../context.ts";

/** A login for every folder does not make a personal project the team's. A project or server that is named is meant. */
export async function storeForNote({ client, home, cwd, globals }: Context, namesProject: boolean): Promise<Client> {
  const isMeant = namesProject || globals.server !== undefined || !loginAt(home, cwd, client.store.address);
  const hasNotes = async () => (await client.listNotes({ project: projectAt(home, cwd) })).notes.length > 0;
  return isMeant || (await hasNotes()) ? client : storeForNewWork(client, cwd);
}

/** An agent's note comes out of its conversation, and so goes no further than that does. */
export async function propose(
  context: Context,
  text: string,
  project: string = projectAt(context.home, context.cwd),
): Promise<Output<"addNote"> & { store: string }> {
  const { client, isShared, session_id } = await conversationOf(context);
  // The agent may still know what was erased from its session.
  const texts = [client.redactor().text(text)];
  const [kept = text] = session_id ? (await client.scrubTexts({ session_id, texts })).texts : [];
  const isPrivate = !isShared && client.store.kind !== "local";
  const note = await client.addNote({ project, text: kept, by: "agent", private: isPrivate });
  return { ...note, store: client.store.address };
}

interface Conversation {
  client: Client;
  isShared: boolean;
  /** Absent where it is not captured, or is one of several. */
  session_id?: string | undefined;
}

async function conversationOf({ client, home, cwd, env }: Context): Promise<Conversation> {
  const own = await ownSession(client, cwd, env).catch((error: unknown) => {
    if (isContinuityError(error, "invalid_input")) return "one of several" as const;
    throw error;
  });
  if (own === "one of several") return { client: await storeForNewWork(client, cwd), isShared: false };
  const { visibility } = own ? await own.client.getSession({ session_id: own.session_id }) : readConfig(home).capture;
  return {
    client: own?.client ?? (await storeForNewWork(client, cwd)),
    session_id: own?.session_id,
    isShared: visibility !== "private" && !isPaused(readConsent(home)),
  };
}
