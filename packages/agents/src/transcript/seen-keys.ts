import type { RunFact } from "@agent-continuity/core/events/event";
import { checksum } from "./digest.ts";

/** Memory must not grow with a file, so at most twice this many keys are held. */
const GENERATION_KEYS = 50_000;
const SAVED_KEYS = 256;

export type SavedKeys = [key: string, content: number][];

/** Notices a key that is given to two different records, of which a store would keep only the first. */
export class SeenKeys {
  #older = new Map<string, number>();
  #newer: Map<string, number>;

  constructor(saved: SavedKeys = []) {
    this.#newer = new Map(saved);
  }

  /** `key`, unless another record has it. `record` is the id of one whose content may change. */
  claim(key: string, fact: RunFact, record?: string): string {
    const substance = record ?? substanceOf(fact);
    if (substance === null) return key;
    const content = checksum(fact.type, typeof substance === "string" ? substance : JSON.stringify(substance));
    const first = this.#newer.get(key) ?? this.#older.get(key) ?? content;
    if (this.#newer.size >= GENERATION_KEYS) [this.#older, this.#newer] = [this.#newer, new Map()];
    this.#newer.set(key, first);
    return first === content ? key : `${key}:other:${content}`;
  }

  saved(): SavedKeys {
    return [...this.#newer].slice(-SAVED_KEYS);
  }
}

/** What a record itself says, without what a reader infers from the rows around it. Null when that is nothing. */
function substanceOf(fact: RunFact): unknown {
  switch (fact.type) {
    case "message.user":
    case "message.assistant":
    case "plan.approved":
      return fact.text;
    case "tool.called":
      return [fact.call_id, fact.name, fact.input];
    case "tool.returned":
      return [fact.call_id, fact.output];
    case "context.compacted":
      return fact.summary;
    case "plan.updated":
      return fact.items;
    default:
      return null;
  }
}
