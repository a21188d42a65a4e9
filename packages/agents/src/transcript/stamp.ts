import { fileStamp } from "@agent-continuity/home/file-stamp";
import { allAgentTranscripts } from "./open.ts";

/** A text that changes whenever a transcript may have, found without reading it. Null when its file is gone. */
export async function transcriptStamp(file: string): Promise<string | null> {
  if (fileStamp(file) === null) return null;
  const spread = (await allAgentTranscripts()).flatMap((owner) => owner.spread?.files(file) ?? []);
  return [...new Set([...spread, file, `${file}-wal`])].map(fileStamp).join();
}
