import { agentAround } from "@agent-continuity/agents/agents";
import type { Client } from "@agent-continuity/client/client";
import { ContinuityError } from "@agent-continuity/core/errors";
import { readConfig } from "@agent-continuity/home/config";
import { isCaptureOn } from "../ingest/consent.ts";
import { capturedConversations, type Conversation, isWorking, readConversation } from "../ingest/conversations.ts";
import { workFolder } from "../ingest/local-transcripts.ts";
import { findSession, storeOfConversation } from "../ingest/two-stores.ts";
import { TranscriptWatcher } from "../ingest/watcher.ts";
import { storeForNewWork } from "../ingest/where.ts";

/** The session of the captured conversation that this command was run from, with its latest turn recorded. */
export async function ownSession(
  client: Client,
  cwd: string,
  env: NodeJS.ProcessEnv,
): Promise<{ client: Client; session_id: string } | null> {
  const [own, ...others] = possibleCallers(client.home, cwd, env);
  if (!own) return null;
  if (others.some(({ link }) => link?.session_id !== own.link?.session_id)) {
    throw new ContinuityError("invalid_input", "Several conversations are at work in this folder.", {
      hint: "Name the session, from `agent-continuity list`.",
    });
  }
  const { transcript, agent } = own;
  if (transcript && isCaptureOn(client.home, own.cwd, agent))
    await new TranscriptWatcher({ ...own, transcript }).record(client);
  const recorded = readConversation(client.home, own);
  return recorded?.link
    ? { client: storeOfConversation(client, recorded), session_id: recorded.link.session_id }
    : null;
}

/** Whether the agent of a captured conversation runs this command, and not a person at a terminal. */
export function isRunByAgent(home: string, env: NodeJS.ProcessEnv): boolean {
  const captured = capturedConversations(home);
  const around = agentAround(env);
  return namedIn(env, captured).length > 0 || captured.some((one) => one.agent === around && isWorking(one));
}

/** Who may read what this command prints, once it is captured: `server` is for a private session on that of `client`. */
export async function audienceOf(
  client: Client,
  cwd: string,
  env: NodeJS.ProcessEnv,
  isAgent: boolean,
): Promise<"machine" | "server" | "team"> {
  const callers = possibleCallers(client.home, cwd, env);
  const sent = callers.filter(({ store = client.store.address }) => store === client.store.address);
  const isSent =
    callers.length > 0 ? sent.length > 0 : isAgent && (await storeForNewWork(client, cwd)).store.kind === "remote";
  if (!isSent) return "machine";
  const links = sent.length > 0 ? sent.map(({ link }) => link) : [undefined];
  const shared = await Promise.all(links.map((link) => isSharedWithTeam(client, link?.session_id)));
  return shared.includes(true) ? "team" : "server";
}

/** A conversation that has no session yet will get one as the settings say. */
export async function isSharedWithTeam(client: Client, sessionId: string | undefined): Promise<boolean> {
  const session = sessionId === undefined ? undefined : await findSession(client, sessionId);
  return (session ?? readConfig(client.home).capture).visibility !== "private";
}

/** Some agents put their conversation's id in their commands' environment. The others are in mid-turn in this tree. */
function possibleCallers(home: string, cwd: string, env: NodeJS.ProcessEnv): Conversation[] {
  const captured = capturedConversations(home);
  const [named] = namedIn(env, captured);
  return named ? [named] : captured.filter((one) => isWorking(one) && workFolder(one.cwd) === workFolder(cwd));
}

function namedIn(env: NodeJS.ProcessEnv, conversations: Conversation[]): Conversation[] {
  const values = new Set(Object.values(env));
  return conversations.filter(({ conversationId }) => values.has(conversationId));
}
