import { writeDurably } from "@agent-continuity/home/durable-write";
import { mapTexts } from "../outgoing.ts";
import { filesOn, readIfThere } from "./folders.ts";
import type { SetAside } from "./pending.ts";
import { decodeLines, encodeLine, type SpoolRecord } from "./record.ts";
import { collectAbandoned } from "./reply-file.ts";

type Rewrite = (text: string) => string;

/**
 * Passes every text of the pending and set-aside records through `rewrite`, whichever session and store they are for.
 * Returns the files that it changes, or without `apply` would change.
 */
export function rewriteSpool(home: string, rewrite: Rewrite, { apply }: { apply: boolean }): string[] {
  collectAbandoned(home);
  const record = (content: SpoolRecord) => rewriteRecord(content, rewrite);
  const entry = (content: SetAside): SetAside => ({
    ...content,
    record: content.record && record(content.record),
    text: content.text && rewriteTorn(content.text, rewrite),
  });
  return [
    ...filesOn(home, "pending").filter((file) => rewriteFile(file, record, rewrite, apply)),
    ...filesOn(home, "set-aside").filter((file) => rewriteFile(file, entry, rewrite, apply)),
  ];
}

export function rewriteRecord(record: SpoolRecord, rewrite: Rewrite): SpoolRecord {
  const input = mapTexts(record.operation, record.input, (json) => rewriteJson(json, rewrite));
  return { ...record, input } as SpoolRecord;
}

function rewriteFile<T extends object>(
  file: string,
  change: (content: T) => T,
  rewrite: Rewrite,
  apply: boolean,
): boolean {
  const lines = decodeLines<T>(readIfThere(file) ?? "");
  let before = "";
  let after = "";
  for (const line of lines) {
    if (line.kind === "newer") return false;
    before += line.kind === "whole" ? encodeLine(line.content) : `${line.text}\n`;
    after += line.kind === "whole" ? encodeLine(change(line.content)) : `${rewriteTorn(line.text, rewrite)}\n`;
  }
  if (apply && after !== before) writeDurably(file, after);
  return after !== before;
}

/** A torn line is broken JSON, in which a secret may stand escaped. */
function rewriteTorn(text: string, rewrite: Rewrite): string {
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
