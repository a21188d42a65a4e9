// Lets an import of a whole history pass over the conversations that it has already, without opening their files.
import { transcriptStamp } from "@agent-continuity/agents/transcript/stamp";
import type { Client } from "@agent-continuity/client/client";
import { EMBEDDED } from "@agent-continuity/client/target";
import { isContinuityError } from "@agent-continuity/core/errors";
import { fileStamp } from "@agent-continuity/home/file-stamp";
import { VERSION } from "@agent-continuity/home/installation";
import { allConversations, readConversation, updateConversation, type WholeImport } from "./conversations.ts";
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
  const { transcript, progress, cwd = "" } = readConversation(home, found) ?? {};
  const isSettled = Date.now() - (progress?.screen.lastMs ?? found.updatedAt) > SETTLED_MS;
  if (transcript !== found.file || !isSettled || imported.notes.length > 0 || imported.collisions > 0) return;
  const repeated = { ...imported, added: 0, left_out: 0, compacted: false };
  updateConversation(home, { ...found, cwd }, { wholeImport: { release: VERSION, found, stamps, repeated } });
}

/** The transcripts that are as a whole import left them. Another release may read more in them. */
export async function unchangedTranscripts(home: string): Promise<AgentTranscript[]> {
  const unchanged: AgentTranscript[] = [];
  for (const { wholeImport } of allConversations(home, '"wholeImport"')) {
    if (wholeImport?.release !== VERSION) continue;
    const { found, stamps } = wholeImport;
    const isSame = Object.entries(stamps.files).every(([file, stamp]) => fileStamp(file) === stamp);
    if (isSame && (await transcriptStamp(found.file)) === stamps.whole) unchanged.push(found);
  }
  return unchanged;
}

/** What importing an unchanged transcript again would say. Undefined unless its store still has its last event. */
export async function repeatImport(given: Client, found: AgentTranscript): Promise<Imported | undefined> {
  const { wholeImport, progress } = readConversation(given.home, found) ?? {};
  const after = progress?.sender.last?.event_id;
  if (!wholeImport || after === undefined) return undefined;
  const { store, session_id, agent } = wholeImport.repeated;
  const client = store === EMBEDDED ? given.with({ local: true }) : given;
  if (client.store.address !== store || progress?.store !== store) return undefined;
  try {
    await client.ingest({ session_id, agent, after, records: [] });
    return wholeImport.repeated;
  } catch (error) {
    if (isContinuityError(error, "not_found", "gone", "conflict", "denied")) return undefined;
    throw error;
  }
}
