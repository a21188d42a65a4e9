import type { RunFact } from "@agent-continuity/core/events/event";
import { COMPLETED } from "../tools/stop.ts";
import type { Reading } from "./format.ts";

/**
 * Keys for records that have no identity of their own: each hashes the one before it and its own content.
 * A file that grew keeps its keys, and one that was edited gets new ones from the edit on.
 */
export interface Chain {
  link: string;
  /** Set while the last entry is a reply. */
  reply?: { at: string | undefined } | undefined;
}

export function addChained(reading: Reading<Chain>, fact: RunFact, at: string | undefined): void {
  const { state } = reading;
  state.link = reading.fingerprint(state.link || reading.file, JSON.stringify(fact));
  state.reply = fact.type === "message.assistant" ? { at } : undefined;
  reading.add({ key: state.link, at, fact });
}

/** Such files do not say when a turn is over, so a reply at the very end is taken to close it. */
export function finishChain(reading: Reading<Chain>): void {
  const { link, reply } = reading.state;
  if (reply) reading.add({ key: `${link}:end`, at: reply.at, fact: COMPLETED });
}
