// A large output is saved in a file of its own, and the transcript has only its start.
import { closeSync, lstatSync, openSync, readFileSync, readSync } from "node:fs";
import path from "node:path";
import type { Result } from "../tools/result.ts";
import { Excerpt } from "../transcript/excerpt.ts";
import { asRow, asText, type Row } from "../transcript/loose-json.ts";
import { MAX_ITEM_BYTES } from "../transcript/storable.ts";

const NOTICE = /^<persisted-output>\n[^\n]*? saved to: ([^\n]+)/;
const SAVED_FILE = /(?:^|[/\\])(?:([\w-]+)[/\\])?tool-results[/\\](\w[\w.-]*)$/;

export function withSavedOutput(result: Result, row: Row, transcript: string): Result {
  if (!result.output.startsWith("<persisted-output>")) return result;
  const details = asRow(row.toolUseResult);
  const named = asText(details.persistedOutputPath) ?? NOTICE.exec(result.output)?.[1] ?? "";
  for (const file of placesOf(named.trim(), transcript)) {
    const output = savedText(file);
    if (output !== undefined) return { ...result, output };
  }
  const start = asText(details.stdout) ?? "";
  const output =
    start.length > result.output.length ? `${start}\n[truncated: the rest was in ${named}]` : result.output;
  // A failure shows at an output's end, and a pipe hides it from the exit code.
  return result.is_error ? { ...result, output } : { ...result, output, exit_code: null, is_error: undefined };
}

/** Only beside the transcript, which may have been moved, and must not get any other file of this machine recorded. */
function placesOf(named: string, transcript: string): string[] {
  const [, session = "", name] = SAVED_FILE.exec(named) ?? [];
  if (name === undefined) return [];
  const folder = path.dirname(transcript);
  const own = path.basename(folder) === "subagents" ? path.dirname(folder) : transcript.replace(/\.jsonl$/, "");
  return [own, path.resolve(own, "..", session)].map((place) => path.join(place, "tool-results", name));
}

function savedText(file: string): string | undefined {
  try {
    const stats = lstatSync(file);
    if (!stats.isFile() || !lstatSync(path.dirname(file)).isDirectory()) return undefined;
    return stats.size > MAX_ITEM_BYTES ? excerptOf(file) : readFileSync(file, "utf8");
  } catch {
    return undefined;
  }
}

function excerptOf(file: string): string {
  const [excerpt, decoder, chunk] = [new Excerpt(), new TextDecoder(), Buffer.alloc(256 * 1024)];
  const descriptor = openSync(file, "r");
  try {
    for (let length; (length = readSync(descriptor, chunk)) > 0;) {
      excerpt.push(decoder.decode(chunk.subarray(0, length), { stream: true }));
    }
    return excerpt.finish();
  } finally {
    closeSync(descriptor);
  }
}
