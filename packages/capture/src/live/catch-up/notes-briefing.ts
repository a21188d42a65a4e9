// The project's notes, as a new conversation is told them.
import path from "node:path";
import type { Client } from "@agent-continuity/client/client";
import { projectAt } from "@agent-continuity/client/project";
import { isContinuityError } from "@agent-continuity/core/errors";
import { notesFor } from "@agent-continuity/core/notes/choose";
import { noteLine } from "@agent-continuity/core/packet/lines";
import type { NoteView } from "@agent-continuity/core/wire/notes";
import { readLocalChanges } from "@agent-continuity/workspace/local-changes";
import { withScratch } from "@agent-continuity/workspace/scratch";
import { findWorkTree, realPath } from "@agent-continuity/home/work-tree";
import { storeForNewWork } from "../../ingest/where.ts";

/** About 1,200 tokens, and half of what a hook can hand over. */
const MAX_BYTES = 5000;

/** The lines for a conversation that begins in a folder; none if its project has no notes. */
export async function notesBriefing(client: Client, cwd: string): Promise<string[]> {
  const project = projectAt(client.home, cwd);
  // A conversation that stays on this machine may know the team's notes. One that goes to the team gets no others.
  const stores = [client.with({ cwd }), await storeForNewWork(client, cwd)];
  const distinct = new Map(stores.map((one) => [one.store.address, one]));
  const notes = (await Promise.all([...distinct.values()].map((one) => notesOf(one, project)))).flat();

  const all = notesFor(notes, []).map(noteLine);
  if (all.length === 0) return [];
  const shown =
    fitting(all).length === all.length ? all : fitting(notesFor(notes, await filesInHand(cwd)).map(noteLine));
  const rest = all.length - shown.length;
  return [
    "Lasting notes for this project. Keep to those that a person wrote, unless the user says otherwise:",
    ...shown,
    ...(rest > 0
      ? [`For ${rest} more, call the agent-continuity \`notes\` tool or run \`agent-continuity notes\`.`]
      : []),
  ];
}

async function notesOf(client: Client, project: string): Promise<NoteView[]> {
  try {
    return (await client.listNotes({ project })).notes;
  } catch (error) {
    // A server that has not been upgraded has no such route.
    if (isContinuityError(error, "not_found")) return [];
    throw error;
  }
}

function fitting(lines: string[]): string[] {
  let room = MAX_BYTES;
  return lines.filter((line) => {
    const bytes = Buffer.byteLength(line) + 1;
    if (bytes > room) return false;
    room -= bytes;
    return true;
  });
}

/** Nothing has been asked yet, so these are the conversation's folder and the files that are not committed. */
async function filesInHand(cwd: string): Promise<string[]> {
  const tree = findWorkTree(cwd);
  if (tree === null) return [];
  const changes = await withScratch(tree, readLocalChanges).catch(() => null);
  const folder = path.relative(tree.root, realPath(cwd));
  return [folder, ...(changes?.edited ?? []), ...(changes?.untracked.slice(0, 200) ?? [])];
}
