import path from "node:path";
import { ContinuityError } from "@agent-continuity/core/errors";
import { writeDurably } from "@agent-continuity/home/durable-write";
import { readIfThere } from "@agent-continuity/home/missing-file";
import { spoolFiles, nextSpoolFile, openSpoolFolder, removeFile } from "./folders.ts";
import { decodeLines, encodeLine, type SpoolRecord } from "./record.ts";

/** Each record has a file of its own, so that no writer ever appends to a file that is being delivered. */
export interface PendingRecord {
  file: string;
  record: SpoolRecord;
  size: number;
}

export interface Reason {
  code: string;
  message: string;
}

/** What could not be delivered: a record that the store refused, or the text of a line that is not whole. */
export interface SetAside {
  reason: Reason;
  record?: SpoolRecord;
  text?: string;
}

const TORN: Reason = { code: "torn", message: "The line is cut short or damaged." };

export function spoolRecord(home: string, record: SpoolRecord): void {
  try {
    writeDurably(nextSpoolFile(home, "pending"), encodeLine(record));
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    throw new ContinuityError(
      "unreachable",
      `Nothing was recorded: the store is out of reach, and the spool in ${home} cannot be written (${code ?? message}).`,
      {
        hint: "Make room there, or make it writable. Inside an agent's sandbox, use the agent-continuity MCP tools.",
        cause,
      },
    );
  }
}

/** Reads the records one at a time, oldest first, and sets aside what is torn. Those of a newer release stay as they are. */
export function* pendingRecords(home: string): Generator<PendingRecord> {
  for (const file of spoolFiles(home, "pending")) {
    const text = readIfThere(file);
    const lines = decodeLines<SpoolRecord>(text ?? "");
    if (text === undefined || lines.some(({ kind }) => kind === "newer")) continue;

    const records = lines.flatMap((line) => (line.kind === "whole" ? [line.content] : []));
    const torn = lines.flatMap((line) => (line.kind === "torn" ? [line.text] : []));
    if (torn.length > 0 || lines.length === 0) setTornAside(home, file, torn.join("\n"));
    const [only] = records;
    if (only && lines.length === 1) yield { file, record: only, size: text.length };
    else yield* mend(file, records);
  }
}

/** Leaves each whole record of a damaged or joined file alone in a file, in the same place in the order. */
function mend(file: string, records: SpoolRecord[]): PendingRecord[] {
  if (records.length === 0) removeFile(file);
  return records.map((record, index) => {
    // The last keeps the name, which another process may have listed already. The others sort just before it.
    const isLast = index === records.length - 1;
    const part = isLast ? file : file.replace(/jsonl$/, `${String(index).padStart(6, "0")}.jsonl`);
    const line = encodeLine(record);
    writeDurably(part, line);
    return { file: part, record, size: line.length };
  });
}

export function setTornAside(home: string, file: string, text: string): void {
  writeSetAside(home, `${path.basename(file, ".jsonl")}.torn.jsonl`, { reason: TORN, text });
}

export function setAside(home: string, { file, record }: PendingRecord, { code, message }: Reason): void {
  writeSetAside(home, path.basename(file), { reason: { code, message }, record });
  removeFile(file);
}

function writeSetAside(home: string, name: string, entry: SetAside): void {
  writeDurably(path.join(openSpoolFolder(home, "set-aside"), name), encodeLine(entry));
}
