// Format version 1 kept what a conversation's record now holds in two more folders, `bookmarks/` and `links/`.
import { rmSync } from "node:fs";
import path from "node:path";
import { EMBEDDED } from "@agent-continuity/client/target";
import { digestOf } from "@agent-continuity/core/ingest/derived-id";
import { readIfThere } from "@agent-continuity/home/missing-file";
import { filesIn } from "../files.ts";
import type { ConversationName } from "../layout.ts";
import type { TimeSpan } from "./spans.ts";

interface Bookmark {
  file: string;
  agent: string;
  conversation_id: string | null;
  place?: { format: string; conversation: { cwd?: string } };
}

interface LinkedRun {
  session_id?: string;
  branch_id?: string;
  skip: { from: string; to: string | null }[];
}

/** Only which store a bookmark was for is kept. Its transcript is read again, which brings in what was missed. */
export function takeVersion1Bookmarks(
  home: string,
  update: (conversation: ConversationName & { cwd: string }, changes: { store: string; transcript: string }) => void,
): void {
  const folder = path.join(home, "bookmarks");
  const bookmarks = filesIn(folder).flatMap((name) => {
    const bookmark = readChecked<Bookmark>(name);
    if (!bookmark) return [];
    const namesIfEmbedded = [undefined, bookmark.conversation_id ?? ""].map((id) =>
      fileName(EMBEDDED, bookmark.file, id),
    );
    return [{ ...bookmark, isEmbedded: namesIfEmbedded.includes(path.basename(name)) }];
  });
  const elsewhere = new Set(
    bookmarks.flatMap(({ isEmbedded, conversation_id }) => (isEmbedded ? [] : [conversation_id])),
  );
  for (const { file, agent, conversation_id, place } of bookmarks) {
    if (conversation_id === null || elsewhere.has(conversation_id)) continue;
    const name = { agent: place?.format ?? agent, conversationId: conversation_id };
    update({ ...name, cwd: place?.conversation.cwd ?? path.sep }, { store: EMBEDDED, transcript: file });
  }
  rmSync(folder, { recursive: true, force: true });
}

/** A link's file does not say whose it is, so it is read when its conversation is first met. */
export function version1Link(
  home: string,
  { agent, conversationId }: ConversationName,
  ownSessionId: string,
): { boundTo: { session_id: string; branch_id: string | undefined } | undefined; wrapped: TimeSpan[] } {
  const [byStart, byId] = [ownSessionId, conversationId].map((id) =>
    readChecked<LinkedRun>(path.join(home, "links", fileName(agent, id))),
  );
  const { session_id, branch_id } = byStart ?? byId ?? {};
  return {
    boundTo: session_id === undefined ? undefined : { session_id, branch_id },
    wrapped: (byId?.skip ?? []).map(({ from, to }) => ({
      fromMs: Date.parse(from),
      toMs: to ? Date.parse(to) : undefined,
    })),
  };
}

function fileName(...parts: (string | undefined)[]): string {
  return digestOf(...parts).slice(0, 32);
}

/** JSON, with its checksum on the second line. */
function readChecked<T>(file: string): T | undefined {
  const [json = "", checksum] = readIfThere(file)?.split("\n") ?? [];
  return checksum === digestOf(json) ? (JSON.parse(json) as T) : undefined;
}
