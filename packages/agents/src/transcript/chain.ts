import type { RunFact } from "@agent-continuity/core/events/event";
import { COMPLETED } from "../tools/stop.ts";
import type { Reading } from "./format.ts";

/**
 * Keys for records that have no identity of their own: each hashes the one before it and its own content.
 * A file that grew keeps its keys, and one that was edited gets new ones from the edit on.
 */
export interface Chain {
  link: string;
  /** The entries that hang on this link. */
  asides?: number | undefined;
  /** Set while the last entry is a reply. */
  reply?: { at: string | undefined } | undefined;
}

/** Keys are stored, so what they hash stays as version 0.1 read it, however much more is read now. */
export interface ChainedRecord {
  fact?: RunFact | undefined;
  /** What is hashed, if not `fact`. */
  hashed?: unknown;
  /** Facts that follow, and move no later key. */
  asides?: RunFact[] | undefined;
}

export function addChained(reading: Reading<Chain>, links: ChainedRecord[], at: string | undefined): void {
  const { state } = reading;
  if (links.every(({ fact, asides = [] }) => !fact && asides.length === 0)) reading.omit();
  for (const { fact, hashed = fact, asides = [] } of links) {
    if (hashed !== undefined) {
      state.link = reading.fingerprint(state.link || reading.file, JSON.stringify(hashed));
      state.asides = 0;
      state.reply = fact?.type === "message.assistant" ? { at } : undefined;
      if (fact) reading.add({ key: state.link, at, fact });
      else reading.omit(state.link);
    }
    for (const aside of asides) {
      const key = `${state.link || reading.fingerprint(reading.file)}:aside:${(state.asides = (state.asides ?? 0) + 1)}`;
      reading.add({ key, at, fact: aside }, { novel: true });
    }
  }
}

/** Such files do not say when a turn is over, so a reply at the very end is taken to close it. */
export function finishChain(reading: Reading<Chain>): void {
  const { link, reply } = reading.state;
  if (reply) reading.add({ key: `${link}:end`, at: reply.at, fact: COMPLETED });
}
