import path from "node:path";
import type { TranscriptRef } from "@agent-continuity/agents/transcript/format";
import { conversationsIn, type OpenTranscript, withTranscript } from "@agent-continuity/agents/transcript/open";
import type { Client } from "@agent-continuity/client/client";
import { ContinuityError, isContinuityError } from "@agent-continuity/core/errors";
import type { Imported, ImportOptions } from "./imported.ts";
import { type Opening, readOpening } from "./opening.ts";
import { MAX_DEPTH, parentTranscript } from "./parent.ts";
import { type Recorded, recordConversation, recordSubagent } from "./record-conversation.ts";
import { findSession, storeOfSession } from "./two-stores.ts";

/**
 * Stores what is new in a transcript, with the work of its subagents on branches of their own. It gives one result for
 * each conversation that has a message, the latest first. It is safe to repeat, and to run twice at once.
 */
export async function importTranscript(client: Client, file: string, options: ImportOptions): Promise<Imported[]> {
  const results: Imported[] = [];
  const { conversationId, encoding } = options;
  const refs = await conversationsIn(file, conversationId);
  for (const ref of refs) {
    try {
      const recorded = await importUnderParent(client, { conversationId, encoding, ...ref }, options, 0);
      if (recorded?.imported) results.unshift(recorded.imported);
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
  options: ImportOptions,
): Promise<[Imported, ...Imported[]]> {
  const [first, ...others] = await importTranscript(client, file, options);
  if (first) return [first, ...others];
  throw new ContinuityError("invalid_input", `${file} holds no messages that may be recorded.`, {
    hint: "If an agent is still writing it, wait for the first prompt. What was said in a pause needs `import --include-paused`.",
  });
}

async function importUnderParent(
  client: Client,
  ref: TranscriptRef,
  options: ImportOptions,
  depth: number,
): Promise<Recorded | undefined> {
  return withTranscript(ref, async (transcript) => {
    const opening = await readOpening(client.home, transcript, options.heldIn);
    if (!opening) return undefined;
    const parentRef = depth < MAX_DEPTH ? await parentOf(client, transcript, opening) : undefined;
    const parent = parentRef && (await importUnderParent(client, parentRef, options, depth + 1));
    // A subagent of a conversation that stays out does too.
    if (parent && !parent.imported) return undefined;
    const recorded = await (parent
      ? recordSubagent(parent, transcript, opening)
      : recordConversation(client, transcript, opening, options));
    if (depth === 0) await importSubagents(transcript, recorded, 0);
    return recorded;
  });
}

/** A subagent belongs in its parent's session, if the parent's transcript is at hand or was imported before. */
async function parentOf(client: Client, child: OpenTranscript, opening: Opening): Promise<TranscriptRef | undefined> {
  const { heading, ownSessionId } = opening;
  const parent =
    heading.parentId === undefined ? undefined : await parentTranscript(client.home, child, heading.parentId);
  if (!parent || parent.isAtHand) return parent?.ref;
  // One that was imported before its parent keeps the session that it got.
  return (await findSession(storeOfSession(client, ownSessionId), ownSessionId)) ? undefined : parent.ref;
}

async function importSubagents(transcript: OpenTranscript, parent: Recorded, depth: number): Promise<void> {
  const { imported, progress, job } = parent;
  if (!imported?.conversation_id || progress.sender.delegations.length === 0 || depth >= MAX_DEPTH) return;
  for (const ref of (await transcript.owner?.subagents(transcript, imported.conversation_id)) ?? []) {
    try {
      await withTranscript(ref, async (child) => {
        const opening = await readOpening(job.client.home, child);
        const recorded = opening && (await recordSubagent(parent, child, opening));
        if (!recorded?.imported) return;
        await importSubagents(child, recorded, depth + 1);
        addSubagent(imported, recorded.imported);
      });
    } catch (error) {
      if (!isContinuityError(error, "invalid_input", "limit_exceeded", "not_found")) throw error;
      imported.notes.push(`A subagent was left out: ${error.message}`);
    }
  }
}

function addSubagent(total: Imported, subagent: Imported): void {
  for (const count of ["added", "left_out", "withheld", "collisions", "unknown", "damaged", "truncated"] as const)
    total[count] += subagent[count];
  total.notes.push(...subagent.notes.map((note) => `${path.basename(subagent.file)}: ${note}`));
}
