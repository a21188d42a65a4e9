import { scrubOf, spellingsOf } from "@agent-continuity/core/erasure/erased-text";
import { ERASED_MARK } from "@agent-continuity/core/erasure/fingerprint";
import { writeDurably } from "@agent-continuity/home/durable-write";
import { mapTexts } from "../outgoing.ts";
import { readIfThere } from "@agent-continuity/home/missing-file";
import { spoolFiles } from "./folders.ts";
import type { SetAside } from "./pending.ts";
import { decodeLines, encodeLine, type SpoolRecord } from "./record.ts";
import { collectAbandoned } from "./reply-file.ts";

type Rewrite = (text: string) => string;

/** Anything shorter would match by chance. */
const MIN_CUT_TEXT = 6;

/**
 * Takes a text out of the pending and set-aside records, whichever session and store they are for. Returns the files
 * that it changes, or without `apply` would change.
 */
export function eraseFromSpool(home: string, text: string, { apply }: { apply: boolean }): string[] {
  collectAbandoned(home);
  const spellings = spellingsOf(text);
  const rewrite = scrubOf(spellings);
  const torn = (lines: string) =>
    rewriteTorn(lines, rewrite).replace(/.+/g, (line) => spellings.reduce(withoutCutText, line));
  const record = (content: SpoolRecord) => rewriteRecord(content, rewrite);
  const entry = (content: SetAside): SetAside => ({
    ...content,
    record: content.record && record(content.record),
    text: content.text && torn(content.text),
  });
  return [
    ...spoolFiles(home, "pending").filter((file) => rewriteFile(file, record, torn, apply)),
    ...spoolFiles(home, "set-aside").filter((file) => rewriteFile(file, entry, torn, apply)),
  ];
}

/** A line may have been torn in the middle of the text. */
function withoutCutText(line: string, text: string): string {
  const head = text.slice(0, MIN_CUT_TEXT);
  for (let at = line.indexOf(head, line.length - text.length); at >= 0; at = line.indexOf(head, at + 1)) {
    if (text.startsWith(line.slice(at))) return line.slice(0, at) + ERASED_MARK;
  }
  return line;
}

export function rewriteRecord(record: SpoolRecord, rewrite: Rewrite): SpoolRecord {
  const input = mapTexts(record.operation, record.input, (json) => rewriteJson(json, rewrite));
  return { ...record, input } as SpoolRecord;
}

function rewriteFile<T extends object>(
  file: string,
  change: (content: T) => T,
  changeTorn: Rewrite,
  apply: boolean,
): boolean {
  const lines = decodeLines<T>(readIfThere(file) ?? "");
  let before = "";
  let after = "";
  for (const line of lines) {
    if (line.kind === "newer") return false;
    before += line.kind === "whole" ? encodeLine(line.content) : `${line.text}\n`;
    after += line.kind === "whole" ? encodeLine(change(line.content)) : `${changeTorn(line.text)}\n`;
  }
  if (apply && after !== before) writeDurably(file, after);
  return after !== before;
}

/** A torn line is broken JSON, in which a secret may stand escaped. */
export function rewriteTorn(text: string, rewrite: Rewrite): string {
  const unescaped = text.replace(/\\(?:["\\bfnrt]|u[0-9a-f]{4})/g, (escape) => JSON.parse(`"${escape}"`) as string);
  const rewritten = rewrite(unescaped);
  return rewritten === unescaped ? rewrite(text) : rewritten;
}

function rewriteJson<Json>(json: Json, rewrite: Rewrite): Json {
  if (typeof json === "string") return rewrite(json) as Json;
  if (typeof json !== "object" || json === null) return json;
  if (Array.isArray(json)) return json.map((item) => rewriteJson(item, rewrite)) as Json;
  return Object.fromEntries(
    Object.entries(json).map(([key, value]) => [rewrite(key), rewriteJson(value, rewrite)]),
  ) as Json;
}
