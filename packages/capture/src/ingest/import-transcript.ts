import path from "node:path";
import type { TranscriptRef } from "@agent-continuity/agents/transcript/format";
import { conversationsIn, type OpenTranscript, withTranscript } from "@agent-continuity/agents/transcript/open";
import { TranscriptReader } from "@agent-continuity/agents/transcript/reader";
import type { Client } from "@agent-continuity/client/client";
import { ContinuityError, isContinuityError } from "@agent-continuity/core/errors";
import { listBookmarks } from "./bookmarks.ts";
import { homeFingerprint } from "./identity.ts";
import { importConversation, type Recorded } from "./import-conversation.ts";
import type { Imported, ImportOptions } from "./imported.ts";
import { Recorder } from "./recorder.ts";
import { SessionLog } from "./session-log.ts";

/** Subagents start subagents, but not this deep: files that name each other do. */
const MAX_DEPTH = 6;

/**
 * Stores what is new in a transcript, with the work of its subagents on branches of their own. It gives one result for
 * each conversation that has a message, the latest first. It is safe to repeat, and to run twice at once.
 */
export async function importTranscript(client: Client, file: string, options: ImportOptions = {}): Promise<Imported[]> {
  const results: Imported[] = [];
  const refs = await conversationsIn(file, options.conversationId);
  for (const ref of refs) {
    try {
      const recorded = await importUnderParent(client, ref, options, 0);
      if (recorded) results.unshift(recorded.imported);
    } catch (error) {
      // One deleted session must not keep the rest of a database out.
      if (refs.length === 1 || !isContinuityError(error, "gone")) throw error;
    }
  }
  return results;
}

/** For a file that a person named, and which therefore ought to hold something. */
export async function importNamedFile(
  client: Client,
  file: string,
  options: ImportOptions = {},
): Promise<[Imported, ...Imported[]]> {
  const [first, ...others] = await importTranscript(client, file, options);
  if (first) return [first, ...others];
  throw new ContinuityError("invalid_input", `${file} holds no messages, so there is nothing to import.`, {
    hint: "If an agent is still writing it, import it again after the first prompt.",
  });
}

async function importUnderParent(
  client: Client,
  ref: TranscriptRef,
  options: ImportOptions,
  depth: number,
): Promise<Recorded | undefined> {
  return withTranscript(ref, async (transcript) => {
    const parent = depth < MAX_DEPTH ? await parentRecorder(client, transcript, options, depth) : undefined;
    const recorded = await importConversation({ client, transcript, options, parent });
    if (recorded && depth === 0) await importSubagents(client, transcript, recorded, options, 0);
    return recorded;
  });
}

/** A subagent belongs in its parent's session, if the parent's transcript is at hand or was imported before. */
async function parentRecorder(
  client: Client,
  transcript: OpenTranscript,
  options: ImportOptions,
  depth: number,
): Promise<Recorder | undefined> {
  if (!transcript.owner) return undefined;
  const reader = await TranscriptReader.start(transcript, homeFingerprint(client.home));
  const id = (await reader.opening()).parentId;
  if (id === undefined) return undefined;

  const ref = await transcript.owner.parent(transcript, id);
  if (ref) return (await importUnderParent(client, ref, options, depth + 1))?.recorder;
  for (const bookmark of listBookmarks(client.home).filter(({ conversation_id }) => conversation_id === id)) {
    if (bookmark.session_id !== (options.sessionId ?? bookmark.session_id)) continue;
    const log = new SessionLog(client, bookmark.session_id, transcript.format.name, { id });
    const recorder = new Recorder(log, { branchId: undefined });
    if (await recorder.restore(bookmark.recorder)) return recorder;
  }
  return undefined;
}

async function importSubagents(
  client: Client,
  transcript: OpenTranscript,
  parent: Recorded,
  options: ImportOptions,
  depth: number,
): Promise<void> {
  const { id } = parent.conversation;
  if (id === undefined || !parent.recorder.hasDelegated || depth >= MAX_DEPTH) return;
  for (const ref of (await transcript.owner?.subagents(transcript, id)) ?? []) {
    try {
      await withTranscript(ref, async (child) => {
        const recorded = await importConversation({ client, transcript: child, options, parent: parent.recorder });
        if (!recorded) return;
        await importSubagents(client, child, recorded, options, depth + 1);
        addSubagent(parent.imported, recorded.imported);
      });
    } catch (error) {
      if (!isContinuityError(error, "invalid_input", "limit_exceeded", "not_found")) throw error;
      parent.imported.notes.push(`A subagent was left out: ${error.message}`);
    }
  }
}

function addSubagent(total: Imported, subagent: Imported): void {
  for (const count of ["added", "unknown", "damaged", "truncated"] as const) total[count] += subagent[count];
  total.notes.push(...subagent.notes.map((note) => `${path.basename(subagent.file)}: ${note}`));
}
