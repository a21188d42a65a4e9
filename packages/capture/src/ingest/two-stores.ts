// Under a login, a user's sessions are in two stores: the team's server, and the embedded one that keeps the rest.
import { existsSync } from "node:fs";
import type { Client } from "@agent-continuity/client/client";
import { pushSession } from "@agent-continuity/client/push";
import { EMBEDDED } from "@agent-continuity/client/target";
import { isContinuityError } from "@agent-continuity/core/errors";
import type { Arrived } from "@agent-continuity/core/wire/maintenance";
import type { SessionView } from "@agent-continuity/core/wire/sessions";
import { embeddedStoreFolder } from "@agent-continuity/home/daemon-address";
import { allConversations, type Conversation, updateConversation } from "./conversations.ts";

/** The embedded store, if `client` is a server's and there is one. */
export function embeddedBeside(client: Client): Client | undefined {
  const isThere = client.store.kind === "remote" && existsSync(embeddedStoreFolder(client.home));
  return isThere ? client.with({ local: true }) : undefined;
}

export function storesOf(client: Client): Client[] {
  return [client, embeddedBeside(client) ?? []].flat();
}

/** The store that a conversation was last recorded in. */
export function storeOfConversation(client: Client, { store, progress }: Conversation): Client {
  // Its progress still names the embedded store just after a push.
  const isEmbedded = store === EMBEDDED || (progress?.store === EMBEDDED && store !== client.store.address);
  return isEmbedded ? client.with({ local: true }) : client;
}

/** The store of a session, as far as this machine's conversations tell. It asks no store. `id` may be a prefix. */
export function storeOfSession(client: Client, id: string): Client {
  const embedded = embeddedBeside(client);
  const own = embedded ? allConversations(client.home, id).filter(({ link }) => link?.session_id.startsWith(id)) : [];
  return embedded && own.length > 0 && own.every(({ store }) => store === EMBEDDED) ? embedded : client;
}

export async function findSession(client: Client, session_id: string): Promise<SessionView | undefined> {
  try {
    return await client.getSession({ session_id });
  } catch (error) {
    if (isContinuityError(error, "not_found", "denied", "gone")) return undefined;
    throw error;
  }
}

/** Pushes a session of the embedded store. Its conversations go to the server from then on. */
export async function moveToServer(server: Client, sessionId: string, project?: string): Promise<Arrived> {
  const arrived = await pushSession(server.with({ local: true }), server, sessionId, project);
  followMove(server, sessionId);
  return arrived;
}

export function followMove({ home, store }: Client, sessionId: string): void {
  for (const conversation of allConversations(home, sessionId)) {
    if (conversation.store === EMBEDDED) updateConversation(home, conversation, { store: store.address });
  }
}
