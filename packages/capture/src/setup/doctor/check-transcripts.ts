import { existsSync } from "node:fs";
import type { Problem } from "@agent-continuity/agents/settings/agent-settings";
import { allConversations, type Progress } from "../../ingest/conversations.ts";
import { COLLISION_HINT, collisionMessage } from "../../ingest/notes.ts";
import type { Finding } from "./finding.ts";

export type Skipped = Pick<Progress, "file" | "unknown" | "damaged" | "collisions"> & { agent: string };

const NAMED_KINDS = 5;

/** The transcripts, captured or imported, that had records which could not be read. */
export function checkTranscripts(home: string): Finding<Skipped[]> {
  const skipped = allConversations(home)
    .flatMap(({ agent, progress }) => (progress ? { ...progress, agent } : []))
    .filter(
      ({ file, unknown, damaged, collisions }) =>
        (damaged + collisions > 0 || Object.keys(unknown).length > 0) && existsSync(file),
    )
    .map(({ file, agent, unknown, damaged, collisions }) => ({ file, agent, unknown, damaged, collisions }));

  const problems: Problem[] = [];
  const kinds = [
    ...new Set(skipped.flatMap(({ agent, unknown }) => Object.keys(unknown).map((kind) => `${kind} (${agent})`))),
  ];
  if (kinds.length > 0) {
    problems.push({
      message: `Records of unknown kinds were skipped, among them: ${kinds.slice(0, NAMED_KINDS).join(", ")}.`,
      fix: "The rest was recorded. They probably come from a newer agent: upgrade agent-continuity.",
    });
  }
  const damaged = skipped.find((transcript) => transcript.damaged > 0);
  if (damaged) {
    problems.push({
      message: `Damaged records were skipped, such as in ${damaged.file}.`,
      fix: "The rest was recorded. If something is missing from the task, add it with `agent-continuity checkpoint`.",
    });
  }
  const colliding = skipped.find(({ collisions }) => collisions > 0);
  if (colliding) problems.push({ message: collisionMessage(colliding), fix: COLLISION_HINT });
  return { status: skipped, problems };
}
