import { statSync } from "node:fs";
import { allAgentTranscripts } from "./open.ts";

/** A text that changes whenever a transcript may have, found without reading it. Null when its file is gone. */
export async function transcriptStamp(file: string): Promise<string | null> {
  if (stampOf(file) === "") return null;
  const spread = (await allAgentTranscripts()).flatMap((owner) => owner.spread?.files(file) ?? []);
  return [...new Set([...spread, file, `${file}-wal`])].map(stampOf).join();
}

function stampOf(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats ? `${stats.size}:${stats.mtimeMs}` : "";
}
