import type { Removal } from "@agent-continuity/core/wire/maintenance";
import { shortId } from "../../views/session.ts";
import { clip, table } from "../../views/table.ts";
import { relativeTime } from "../../views/time.ts";

export function removalView(removals: (Removal & { action: string })[], applied: boolean): string {
  const rows = removals.map(({ session_id, title, status, events, snapshots, written_at, action }) => [
    shortId(session_id),
    clip(title ?? "(private)", 40),
    status,
    events,
    snapshots,
    relativeTime(written_at),
    action,
  ]);
  const list = table(
    ["SESSION", "TITLE", "STATUS", "EVENTS", "SNAPSHOTS", "WRITTEN", "ACTION"],
    rows,
    "No session is past its retention.",
  );
  return applied || rows.length === 0 ? list : `${list}\nNothing was changed. Add --apply to go ahead.`;
}
