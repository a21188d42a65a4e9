// While a process records a run, a file says so. The reply that it is streaming grows there, one line for each chunk.
import { idFromHex } from "@agent-continuity/core/ids";
import { sha256Hex } from "@agent-continuity/core/log/chain";
import { stripPackets } from "@agent-continuity/core/packet/marker";
import type { NewEvent } from "@agent-continuity/core/wire/runs";
import { readIfThere } from "@agent-continuity/home/missing-file";
import { spoolFiles, removeFile } from "./folders.ts";
import { setTornAside, spoolRecord } from "./pending.ts";
import { decodeLines, type Destination } from "./record.ts";
import { hasDied, type WritingProcess } from "./writer.ts";

export interface RunRef {
  session_id: string;
  run_id: string;
}

export interface ReplyHeader extends RunRef {
  destination: Destination;
  writer: WritingProcess;
  /** Of the event that the file becomes. */
  event_id: string;
  /** A `reply` becomes a partial message if its writer dies, and a `run` an interrupted end. */
  guards: "reply" | "run";
}

/** At three bytes for each, a piece is under the limit of one message; at six, escaped, under that of one request. */
const PIECE_LENGTH = 5 * 1024 * 1024;

/** A reply as one event, or as several if it is too long for one. */
export function replyEvents(eventId: string, reply: string, status: "completed" | "partial"): NewEvent[] {
  // A command may echo the packet that it was given.
  const text = stripPackets(reply);
  const events: NewEvent[] = [];
  for (let start = 0; start < text.length;) {
    const splitsPair = (text.codePointAt(start + PIECE_LENGTH - 1) ?? 0) > 0xffff;
    const end = start + PIECE_LENGTH - (splitsPair ? 1 : 0);
    const event_id = start === 0 ? eventId : idFromHex("evt", sha256Hex(`${eventId}/${start}`));
    events.push({ event_id, type: "message.assistant", text: text.slice(start, end), status });
    start = end;
  }
  return events;
}

/** Turns what dead writers left into pending records. A run's reply is newer than its guard, and must go before its end. */
export function collectAbandoned(home: string): void {
  const abandoned = spoolFiles(home, "replies").flatMap((file) => readAbandoned(home, file) ?? []);
  const inOrder = ["reply", "run"].flatMap((kind) => abandoned.filter(({ header }) => header.guards === kind));
  for (const { file, header, text } of inOrder) {
    const { destination, session_id, run_id } = header;
    for (const event of lastEvents(header, text)) {
      const input = { session_id, run_id, events: [event], make_run: true };
      spoolRecord(home, { destination, operation: "appendEvents", input });
    }
    removeFile(file);
  }
}

function lastEvents({ guards, event_id }: ReplyHeader, text: string): NewEvent[] {
  if (guards === "reply") return replyEvents(event_id, text, "partial");
  return [{ event_id, type: "run.finished", status: "partial", stop_reason: "interrupted" }];
}

function readAbandoned(home: string, file: string): { file: string; header: ReplyHeader; text: string } | undefined {
  const content = readIfThere(file);
  if (content === undefined) return undefined;
  const [header] = decodeLines<ReplyHeader>(content.split("\n", 1).join(""));
  if (header?.kind === "newer" || (header?.kind === "whole" && !hasDied(header.content.writer))) return undefined;
  if (header?.kind !== "whole") {
    setTornAside(home, file, content);
    removeFile(file);
    return undefined;
  }
  // Read again, as the writer may have added to it, or finished it, just before it went.
  const [stillThere, ...chunks] = decodeLines<{ text: string }>(readIfThere(file) ?? "");
  if (!stillThere) return undefined;
  const torn = chunks.flatMap((line) => (line.kind === "torn" ? [line.text] : []));
  if (torn.length > 0) setTornAside(home, file, torn.join("\n"));
  const text = chunks.map((line) => (line.kind === "whole" ? line.content.text : "")).join("");
  return { file, header: header.content, text };
}
