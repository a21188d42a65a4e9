// What of a conversation may be stored: nothing from a private time, nothing made from it, and nothing that was erased.
import type { Entry, Step } from "@agent-continuity/agents/transcript/format";
import { type Fingerprint, scrubberFor } from "@agent-continuity/core/erasure/fingerprint";
import { blankFact, type Scrub, scrubFact } from "@agent-continuity/core/erasure/scrub";
import type { Fact, RunFact } from "@agent-continuity/core/events/event";
import { joinSpans, overlaps, type TimeSpan, spanAround } from "./spans.ts";

/** What was erased from a session on this machine. A store that never saw the erasure must not get it either. */
export interface Erased {
  /** Under the home folder's key. */
  fingerprints: Fingerprint[];
  event_ids: string[];
}

export interface ScreenState {
  /** The time of the last step that had one. */
  lastMs?: number | undefined;
  /** Set while the turn is one whose prompt was private: what answers it would give it away. */
  privateTurnMs?: number | undefined;
  /** The agent has heard something private, and may repeat it when it sums the conversation up. */
  hasWithheld?: boolean | undefined;
}

export interface ScreenRules {
  keptOut: readonly TimeSpan[];
  wrapped: readonly TimeSpan[];
  erased?: (Erased & { key: Uint8Array }) | undefined;
}

/** With these the user only answers what the turn has put to them. */
const REPLIES_TO_THE_AGENT: unknown[] = ["answer", "approval", "refusal"];

export class Screen {
  readonly state: ScreenState;
  /** The ended spans that kept something out. */
  applied: TimeSpan[] = [];
  withheld = 0;
  readonly #rules: ScreenRules;
  readonly #scrubbers: Scrub[];

  constructor(rules: ScreenRules, state: ScreenState = {}) {
    const { erased } = rules;
    this.#rules = rules;
    this.state = { ...state };
    this.#scrubbers = erased?.fingerprints.map((fingerprint) => scrubberFor(fingerprint, erased.key)) ?? [];
  }

  /** The step as it may be stored, if at all. */
  pass(step: Step, eventId: (key: string) => string = String): Step | undefined {
    const atMs = (this.state.lastMs = step.at === undefined ? this.state.lastMs : Date.parse(step.at));
    // A rewind has no words, and without it the record would follow the wrong path.
    if ("before" in step) return step;
    const moment = this.#doubtfulMoment(step) ?? atMs;
    if (moment !== undefined && (spanAround(this.#rules.wrapped, moment) || this.#isPrivate(step, moment)))
      return undefined;
    return "fact" in step ? { ...step, fact: this.#cleaned(step, eventId) } : step;
  }

  scrub(text: string): string {
    return this.#scrubbers.reduce((scrubbed, scrub) => scrub(scrubbed), text);
  }

  /** A step whose time is only roughly known counts as private if it may have been. */
  #doubtfulMoment(step: Step): number | undefined {
    if (!("between" in step) || step.between === undefined) return undefined;
    const [fromMs, toMs] = step.between;
    const span = this.#rules.keptOut.find((one) => overlaps([one], fromMs, toMs));
    return (this.state.lastMs = Math.max(fromMs, span?.fromMs ?? fromMs));
  }

  #isPrivate(step: Step, atMs: number): boolean {
    const { state } = this;
    const span = spanAround(this.#rules.keptOut, atMs);
    if ("fact" in step && step.fact.type === "message.user") {
      if (span) state.privateTurnMs ??= atMs;
      else if (isNewRequest(step)) state.privateTurnMs = undefined;
    }
    if (!span && state.privateTurnMs === undefined) return false;

    const applied = span ?? { fromMs: state.privateTurnMs ?? atMs, toMs: atMs };
    if (applied.toMs !== undefined) this.applied = joinSpans(this.applied, [applied]);
    state.hasWithheld = true;
    this.withheld += 1;
    return true;
  }

  #cleaned({ fact, key }: Entry, eventId: (key: string) => string): RunFact {
    if (fact.type === "context.compacted" && this.state.hasWithheld) return { ...fact, summary: "" };
    if (this.#rules.erased?.event_ids.includes(eventId(key))) return blankFact(fact as Fact) as RunFact;
    return this.#scrubbers.length === 0 ? fact : (scrubFact(fact as Fact, (text) => this.scrub(text)) as RunFact);
  }
}

function isNewRequest({ fact, delegated }: Entry): boolean {
  return fact.type === "message.user" && !delegated && !REPLIES_TO_THE_AGENT.includes(fact.occasion);
}
