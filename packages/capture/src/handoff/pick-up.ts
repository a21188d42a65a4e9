// Finds the session to pass on, and brings its record up to date. Hooks need never have been installed.
import { type Candidate, chooseSession, findCandidates, JUST_NOW_MS } from "@agent-continuity/client/choose-session";
import type { Client } from "@agent-continuity/client/client";
import { isContinuityError } from "@agent-continuity/core/errors";
import type { SessionView } from "@agent-continuity/core/wire/sessions";
import { conversationsOf } from "../ingest/conversations.ts";
import { type ConversationSource, recordConversation, transcriptStamp } from "../live/catch-up/record-conversation.ts";
import { keyOf } from "../live/hook/layout.ts";
import { peekTranscript } from "../ingest/peek.ts";
import { projectAt } from "@agent-continuity/client/project";
import { type LocalTranscript, localTranscripts } from "../ingest/local-transcripts.ts";

export interface PickedUp {
  /** For the store that has the session. */
  client: Client;
  session: SessionView;
  /** Why this one, if the user did not name it. */
  reason: string | null;
}

export async function pickUp(client: Client, cwd: string, sessionId: string | undefined): Promise<PickedUp> {
  const transcripts = await localTranscripts(client.home, { cwd });
  const choice = sessionId === undefined ? chooseSession(await candidates(client, cwd, transcripts)) : null;
  const session_id = sessionId ?? choice?.session.session_id ?? "";
  const chosen = transcripts.filter((transcript) => transcript.session_id === session_id);
  for (const source of sourcesOf(client.home, session_id, chosen)) await recordConversation(client, source);
  return { client, session: await client.getSession({ session_id }), reason: choice?.reason ?? null };
}

/** The store's sessions, and the recent conversations that it does not have, or does not have the end of. */
async function candidates(client: Client, cwd: string, transcripts: LocalTranscript[]): Promise<Candidate[]> {
  const stored = await findCandidates(client, projectAt(client.home, cwd));
  const open = new Map<string, Candidate>(stored.filter(isOpen).map((session) => [session.session_id, session]));
  let latestMs = 0;
  for (const transcript of transcripts) {
    const { session_id, updatedAt } = transcript;
    if (latestMs - updatedAt > JUST_NOW_MS) break;
    const known = open.get(session_id) ?? (await storedElsewhere(client, session_id));
    if (known === "closed") continue;
    const isCurrent = known !== null && Date.parse(known.updated_at) >= updatedAt;
    open.set(session_id, isCurrent ? known : await candidateOf(client, transcript));
    latestMs ||= updatedAt;
  }
  return open.size > 0 ? [...open.values()] : stored;
}

async function candidateOf(client: Client, local: LocalTranscript): Promise<Candidate> {
  const { session_id, agent, transcript: file, conversationId, updatedAt } = local;
  const seen = await peekTranscript(
    client.home,
    { file, conversationId },
    { redact: (text) => client.redactor().text(text) },
  );
  const stop_reason = seen?.ending?.stop_reason ?? null;
  return {
    session_id,
    title: seen?.title ?? "",
    agent,
    stop_reason,
    handoff: null,
    updated_at: new Date(updatedAt).toISOString(),
  };
}

function isOpen({ status, moved_to }: SessionView): boolean {
  return status === "active" && moved_to === null;
}

/** A session that the list left out may be new, in another project, or one that the user is done with. */
async function storedElsewhere(client: Client, session_id: string): Promise<SessionView | "closed" | null> {
  try {
    const session = await client.getSession({ session_id });
    return isOpen(session) ? session : "closed";
  } catch (error) {
    if (isContinuityError(error, "not_found")) return null;
    if (isContinuityError(error, "gone", "denied")) return "closed";
    throw error;
  }
}

/** Oldest first, with the session's conversations that hooks found in other folders. */
function sourcesOf(home: string, sessionId: string, here: LocalTranscript[]): ConversationSource[] {
  const keys = new Set(here.map(keyOf));
  const elsewhere = conversationsOf(home, sessionId).flatMap(({ transcript, ...conversation }) => {
    const isReadable = transcript !== undefined && transcriptStamp(transcript) !== null;
    return isReadable && !keys.has(keyOf(conversation)) ? [{ ...conversation, transcript }] : [];
  });
  return [...elsewhere, ...here.toReversed()];
}
