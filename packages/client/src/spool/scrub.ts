// A store scrubs erased text from pending records as they arrive. Set-aside records never arrive, so it must be asked.
import { statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { LIMITS } from "@agent-continuity/core/limits";
import { writeDurably } from "@agent-continuity/home/durable-write";
import { fingerprint } from "@agent-continuity/home/fingerprint";
import type { Call } from "../transport/call.ts";
import { isOutage } from "../transport/failures.ts";
import { rewriteRecord } from "./erase.ts";
import { filesOn, shelfPath } from "./folders.ts";
import type { SetAside } from "./pending.ts";
import { type Destination, encodeLine, isMeantFor, type SpoolRecord } from "./record.ts";
import { wholeLines } from "./upkeep.ts";

/** Takes what a store has erased out of its own set-aside records, unless that was done within `skipWithinMs`. */
export async function scrubSetAside(
  home: string,
  destination: Destination,
  call: Call,
  skipWithinMs: number,
): Promise<void> {
  const stamp = path.join(shelfPath(home, "set-aside"), `.scrubbed-${fingerprint(destination.address)}`);
  if (Math.abs(Date.now() - (statSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0)) < skipWithinMs) return;
  writeFileSync(stamp, "", { mode: 0o600 });

  for (const file of filesOn(home, "set-aside")) {
    const [entry] = wholeLines<SetAside>(file);
    if (!entry?.record || !isMeantFor(entry.record.destination, destination)) continue;
    try {
      const record = await scrubbed(entry.record, call);
      if (record) writeDurably(file, encodeLine({ ...entry, record }));
    } catch (error) {
      // A session that is gone or hidden has no erasures to tell of.
      if (isOutage(error)) return;
    }
  }
}

/** Undefined if the record holds nothing that was erased. */
async function scrubbed(record: SpoolRecord, call: Call): Promise<SpoolRecord | undefined> {
  const session_id = "session_id" in record.input ? record.input.session_id : undefined;
  if (session_id === undefined) return undefined;
  const held = textsOf(record);
  const clean = new Map<string, string>();
  while (held.length > 0) {
    const texts = held.splice(0, LIMITS.requestEvents);
    const answer = await call("scrubTexts", { session_id, texts });
    texts.forEach((text, index) => clean.set(text, answer.texts[index] ?? text));
  }
  const changed = [...clean].some(([before, after]) => before !== after);
  return changed ? rewriteRecord(record, (text) => clean.get(text) ?? text) : undefined;
}

function textsOf(record: SpoolRecord): string[] {
  const texts = new Set<string>();
  rewriteRecord(record, (text) => {
    texts.add(text);
    return text;
  });
  return [...texts];
}
