// Lets an import of a whole history pass over the conversations that it has already, without opening their files.
import { transcriptStamp } from "@agent-continuity/agents/transcript/stamp";
import type { Client } from "@agent-continuity/client/client";
import { EMBEDDED } from "@agent-continuity/client/target";
import { isContinuityError } from "@agent-continuity/core/errors";
import { fileStamp } from "@agent-continuity/home/file-stamp";
import { VERSION } from "@agent-continuity/home/installation";
import { eachConversation, readConversation, updateConversation, type WholeImport } from "./conversations.ts";
import type { AgentTranscript } from "./find-transcripts.ts";
import type { Imported } from "./imported.ts";

/** Silence can end a turn, so a conversation that was active more lately than this may yet give another event. */
const SETTLED_MS = 15 * 60_000;

/** Notes that an import has left nothing to do. The stamps were taken before the files were read. */
export function noteWholeImport(
  home: string,
  found: AgentTranscript,
  imported: Imported,
  stamps: WholeImport["stamps"],
): void {
  // A transcript's record goes by the id in it, or by its path if that id is another file's.
  const record = [found.conversationId, imported.conversation_id ?? found.file, found.file]
    .map((conversationId) => readConversation(home, { agent: found.agent, conversationId }))
    .find((one) => one?.transcript === found.file);
  const isSettled = Date.now() - (record?.progress?.screen.lastMs ?? found.updatedAt) > SETTLED_MS;
  if (!record || !isSettled || imported.notes.length > 0 || imported.collisions > 0) return;
  const repeated = { ...imported, added: 0, left_out: 0, compacted: false };
  updateConversation(home, record, { wholeImport: { release: VERSION, found, stamps, repeated } });
}

/** What importing a transcript again would say, provided that its store still has its last event. */
export interface Repeat {
  imported: Imported;
  lastEventId: string;
}

/** The transcripts that are as a whole import left them. Another release may read more in them. */
export async function unchangedTranscripts(home: string): Promise<Map<AgentTranscript, Repeat>> {
  const unchanged = new Map<AgentTranscript, Repeat>();
  for (const { wholeImport, progress } of eachConversation(home, '"wholeImport"')) {
    if (wholeImport?.release !== VERSION || !progress?.sender.last) continue;
    const { found, stamps, repeated } = wholeImport;
    const isInPlace = progress.store === repeated.store && progress.session_id === repeated.session_id;
    const isSame = Object.entries(stamps.files).every(([file, stamp]) => fileStamp(file) === stamp);
    if (isInPlace && isSame && (await transcriptStamp(found.file)) === stamps.whole)
      unchanged.set(found, { imported: repeated, lastEventId: progress.sender.last.event_id });
  }
  return unchanged;
}

export async function isStillStored(given: Client, { imported, lastEventId }: Repeat): Promise<boolean> {
  const { store, session_id, agent } = imported;
  const client = store === EMBEDDED ? given.with({ local: true }) : given;
  if (client.store.address !== store) return false;
  try {
    await client.ingest({ session_id, agent, after: lastEventId, records: [] });
    return true;
  } catch (error) {
    if (isContinuityError(error, "not_found", "gone", "conflict", "denied")) return false;
    throw error;
  }
}
