// Which times of a conversation stay out of an import, and what its record keeps of that afterwards.
import type { Client } from "@agent-continuity/client/client";
import { loginAt } from "@agent-continuity/home/login";
import { privateSpans, readConsent } from "./consent.ts";
import type { Conversation } from "./conversations.ts";
import type { ImportOptions } from "./imported.ts";
import type { Opening } from "./opening.ts";
import { joinSpans, type TimeSpan } from "./spans.ts";

type Known = Partial<Conversation>;

/** A file that the user sends is recorded whole, unless something of it has been kept out before. */
export function includesPauses({ captured, keptOut = [] }: Known, { includePaused, cause }: ImportOptions): boolean {
  return includePaused === true || (cause === "sent" && !captured && keptOut.length === 0);
}

export function privateTimes(
  home: string,
  { name, first }: Opening,
  { keptOut, pausesIncludedMs = 0 }: Known,
): TimeSpan[] {
  const pauses = privateSpans(readConsent(home), name.cwd, name.agent, Date.parse(first.at ?? ""));
  return joinSpans(
    keptOut,
    pauses.filter(({ toMs = Infinity }) => toMs > pausesIncludedMs),
  );
}

/** What was said after a logout went to the embedded store, and does not follow at the next login. */
export function timeLoggedOut({ home, store }: Client, { name }: Opening, known: Known): TimeSpan[] {
  const { divertedAtMs: fromMs = Infinity } = known;
  const toMs = loginAt(home, name.cwd, store.address)?.sinceMs ?? 0;
  return known.store === store.address && fromMs < toMs ? [{ fromMs, toMs }] : [];
}

/** The store stays the one that first had it. Another only stands in, and the record notes since when. */
export function storeTerms(address: string, known: Known): Pick<Conversation, "store" | "divertedAtMs"> {
  const { store = address, divertedAtMs = known.progress?.readAtMs } = known;
  return { store, divertedAtMs: store === address ? undefined : divertedAtMs };
}
