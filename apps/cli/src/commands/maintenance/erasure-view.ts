import type { ErrorBody } from "@agent-continuity/core/errors";
import type { Output } from "@agent-continuity/core/wire/contract";
import type { Erasure } from "@agent-continuity/core/wire/maintenance";
import { shortId } from "../../views/session.ts";
import { table } from "../../views/table.ts";

export interface ErasureEverywhere {
  applied: boolean;
  sessions: (Output<"eraseEverywhere">["sessions"][number] & { store: string })[];
  /** With an `error`, the store was searched only in part, or not at all. */
  stores: { store: string; searched: number; warning: string | null; error: ErrorBody["error"] | null }[];
  /** Servers of other logins. A secret is not sent to them unasked. */
  other_servers: string[];
  spool_files: string[];
}

const HEADINGS = ["BRANCH", "POSITION", "TYPE", "EFFECT"];
const PREVIEW = "Nothing was changed. Add --apply to erase.";

export function erasureView(
  erasure: Output<"erase"> & { spool_files: string[]; local_copy: Output<"erase"> | null },
): string {
  const { applied, local_copy, spool_files, warning } = erasure;
  const copyRows = local_copy ? rowsOf(local_copy) : [];
  return lines(
    table(HEADINGS, rowsOf(erasure), "No stored event holds it."),
    copyRows.length > 0 && `In the embedded store's copy:\n${table(HEADINGS, copyRows, "")}`,
    ...spool_files.map(spoolLine),
    applied ? "Erased." : PREVIEW,
    warning ?? local_copy?.warning,
  );
}

export function everywhereView({ applied, sessions, stores, other_servers, spool_files }: ErasureEverywhere): string {
  const isWhole = !stores.some(({ error }) => error) && !sessions.some(({ refused, kept }) => refused || kept.length);
  const isFound = sessions.length + spool_files.length > 0;
  return lines(
    ...sessions.map((session) => {
      const heading = `${shortId(session.session_id)}, ${session.owner}'s in ${session.project}, on ${session.store}`;
      return `${heading}\n${session.refused ? `Refused. ${session.refused}` : table(HEADINGS, rowsOf(session), "")}\n`;
    }),
    ...spool_files.map(spoolLine),
    ...stores.map(({ store, searched, error, warning }) =>
      error
        ? `Not searched to the end: ${store}. ${error.message}`
        : lines(`Searched ${searched} ${searched === 1 ? "session" : "sessions"} on ${store}.`, warning),
    ),
    ...other_servers.map((server) => `Not searched: ${server}. For that, run this again with --server ${server}`),
    !isFound && isWhole && "None of them holds it.",
    isFound && (applied ? (isWhole ? "Erased." : "Erased, but for what is named above.") : PREVIEW),
  );
}

function rowsOf({ events, blobs, kept }: Erasure): (string | number)[][] {
  const changes = [
    ...events.map((event) => ({
      ...event,
      effect: event.whole ? "All of its text goes." : "The text goes, and the rest stays.",
    })),
    ...blobs.map((blob) => ({ ...blob, effect: "Its stored content goes whole." })),
    ...kept.map((event) => ({ ...event, effect: `Kept. ${event.reason}` })),
  ];
  return changes.map(({ branch_id, position, type, effect }) => [shortId(branch_id), position, type, effect]);
}

function spoolLine(file: string): string {
  return `Also in the spool: ${file}`;
}

function lines(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join("\n");
}
