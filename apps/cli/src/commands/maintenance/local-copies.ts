import { dropBriefings } from "@agent-continuity/capture/live/hook/briefings";
import { forgetBookmarks } from "@agent-continuity/capture/ingest/bookmarks";

/** Prepared packets and import bookmarks can quote a session. Both are made again when they are needed. */
export function forgetLocalCopies(home: string, sessionIds: string[]): void {
  dropBriefings(home);
  for (const sessionId of sessionIds) forgetBookmarks(home, sessionId);
}
