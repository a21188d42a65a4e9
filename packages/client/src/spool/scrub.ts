// A store scrubs erased text from pending records as they arrive. Set-aside records never arrive, so it must be asked.
import { statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { LIMITS } from "@agent-continuity/core/limits";
import { writeDurably } from "@agent-continuity/home/durable-write";
import { fingerprint } from "@agent-continuity/home/fingerprint";
import type { Call } from "../transport/call.ts";
import { isOutage } from "../transport/failures.ts";
import { rewriteRecord, rewriteTorn } from "./erase.ts";
import { spoolFiles, spoolFolderPath } from "./folders.ts";
import type { SetAside } from "./pending.ts";
import { type Destination, encodeLine, isMeantFor } from "./record.ts";
import { wholeLines } from "./upkeep.ts";

/** Takes what a store has erased out of its own set-aside records, unless that was done within `skipWithinMs`. */
export async function scrubSetAside(
  home: string,
  destination: Destination,
  call: Call,
  skipWithinMs: number,
): Promise<void> {
  const stamp = path.join(spoolFolderPath(home, "set-aside"), `.scrubbed-${fingerprint(destination.address)}`);
  if (Math.abs(Date.now() - (statSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0)) < skipWithinMs) return;
  writeFileSync(stamp, "", { mode: 0o600 });

  for (const file of spoolFiles(home, "set-aside")) {
    const [entry] = wholeLines<SetAside>(file);
    if (!entry || (entry.record && !isMeantFor(entry.record.destination, destination))) continue;
    try {
      const clean = await scrubbed(entry, call);
      if (clean) writeDurably(file, encodeLine(clean));
    } catch (error) {
      // A session that is gone or hidden has no erasures to tell of.
      if (isOutage(error)) return;
    }
  }
}

/** Undefined if the entry holds nothing that was erased. */
async function scrubbed(entry: SetAside, call: Call): Promise<SetAside | undefined> {
  const scrub = scrubberOf(entry, call);
  if (!scrub) return undefined;
  // A torn line may have lost its destination, so its text goes only to a store that shows that it has the session.
  if (!entry.record) await scrub([]);
  const held = textsOf(entry);
  const clean = new Map<string, string>();
  while (held.length > 0) {
    const texts = held.splice(0, LIMITS.requestEvents);
    const answer = await scrub(texts);
    texts.forEach((text, index) => clean.set(text, answer.texts[index] ?? text));
  }
  const changed = [...clean].some(([before, after]) => before !== after);
  return changed ? rewriteEntry(entry, (text) => clean.get(text) ?? text) : undefined;
}

function scrubberOf({ record, text = "" }: SetAside, call: Call) {
  const { session_id, run_id }: { session_id?: string | undefined; run_id?: string | undefined } = record?.input ?? {
    session_id: /"session_id":"(sess_[\da-f]{32})"/.exec(text)?.[1],
    run_id: /"run_id":"(run_[\da-f]{32})"/.exec(text)?.[1],
  };
  if (session_id) return (texts: string[]) => call("scrubTexts", { session_id, texts });
  return run_id ? (texts: string[]) => call("scrubRunTexts", { run_id, texts }) : undefined;
}

function rewriteEntry(entry: SetAside, rewrite: (text: string) => string): SetAside {
  const { record, text } = entry;
  return { ...entry, record: record && rewriteRecord(record, rewrite), text: text && rewriteTorn(text, rewrite) };
}

function textsOf(entry: SetAside): string[] {
  const texts = new Set<string>();
  rewriteEntry(entry, (text) => {
    texts.add(text);
    return text;
  });
  return [...texts];
}
