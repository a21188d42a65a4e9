// Who a conversation is, from its first records.
import type { Conversation as Heading, Step } from "@agent-continuity/agents/transcript/format";
import type { OpenTranscript } from "@agent-continuity/agents/transcript/open";
import { TranscriptReader } from "@agent-continuity/agents/transcript/reader";
import { derivedId } from "@agent-continuity/core/ingest/derived-id";
import { existsSync } from "node:fs";
import path from "node:path";
import type { ConversationName } from "../layout.ts";
import { type Conversation, readConversation, relativesOf, type Terms } from "./conversations.ts";
import { homeFingerprint } from "./identity.ts";
import { joinSpans } from "./spans.ts";
import { isOnMainLine } from "./turns.ts";
import { version1Link } from "./version-1.ts";

export interface Opening {
  name: ConversationName & { cwd: string };
  /** What the transcript has said of itself by its first step. */
  heading: Heading;
  first: Step;
  /** A fork starts with the same message as its parent, and so finds the same session whichever is imported first. */
  ownSessionId: string;
  /** Those that an earlier release may have given it, having read less of its start. */
  formerSessionIds: string[];
}

/** Undefined while the transcript has no step. */
export async function readOpening(
  home: string,
  transcript: OpenTranscript,
  cwd?: string,
): Promise<Opening | undefined> {
  const reader = await TranscriptReader.start(transcript, homeFingerprint(home));
  let first: Step | undefined;
  for await (const step of reader.steps()) {
    if (first === undefined || isOnMainLine(step)) first = step;
    if (isOnMainLine(step)) break;
  }
  if (first === undefined) return undefined;
  const heading = reader.conversation;
  const agent = transcript.format.name;
  const sessionOf = (key: string) => derivedId("sess", agent, key);
  return {
    name: { agent, conversationId: idOf(home, transcript, heading), cwd: cwd ?? heading.cwd ?? path.sep },
    heading,
    first,
    ownSessionId: sessionOf(first.key),
    formerSessionIds: heading.formerFirstKeys?.map(sessionOf) ?? [],
  };
}

/** A copy, or a fork that repeats its parent's first rows, claims an id whose record is another file's. */
function idOf(home: string, { conversationId, file, format }: OpenTranscript, { id = file }: Heading): string {
  if (conversationId !== undefined) return conversationId;
  const { transcript = file } = readConversation(home, { agent: format.name, conversationId: id }) ?? {};
  return transcript !== file && existsSync(transcript) ? file : id;
}

/** A conversation's record. At first sight it gets the terms of its relatives, and the session that its packet names. */
export function knownOf(home: string, { name, first, ownSessionId }: Opening): Partial<Conversation> {
  const known = readConversation(home, name);
  if (known?.ownSessionId === ownSessionId) return known;
  const link = version1Link(home, name, ownSessionId);
  const family: Terms[] = [known ?? {}, ...relativesOf(home, ownSessionId), link];
  const inherited = <K extends keyof Terms>(key: K) => family.find((terms) => terms[key])?.[key];
  return {
    ...known,
    ownSessionId,
    store: inherited("store"),
    boundTo: inherited("boundTo") ?? ("origin" in first ? first.origin : undefined),
    erased: inherited("erased"),
    removed: inherited("removed"),
    keptOut: joinSpans(...family.map(({ keptOut }) => keptOut)),
    wrapped: joinSpans(link.wrapped, known?.wrapped),
    progress: undefined,
    // A file that was replaced by another conversation does not go on in the old one's session.
    link: known?.ownSessionId === undefined ? known?.link : undefined,
  };
}
