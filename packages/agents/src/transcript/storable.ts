import type { RunFact } from "@agent-continuity/core/events/event";
import { name } from "@agent-continuity/core/events/fields";
import { LIMITS } from "@agent-continuity/core/limits";
import { stripPackets } from "@agent-continuity/core/packet/marker";
import { Excerpt } from "./excerpt.ts";
import type { Flaws } from "./row-source.ts";

/** Leaves room for the rest of an event, and for redaction to make a text a little longer. */
export const MAX_ITEM_BYTES = LIMITS.messageBytes - 64 * 1024;
/** The most bytes that JSON takes for one UTF-16 unit. */
const WIDEST_ESCAPE = 6;
/** Leaves room for the request that an input travels in. */
const MAX_INPUT_DEPTH = LIMITS.jsonDepth - 16;
const MAX_LABEL_LENGTH = 1000;
const MAX_QUESTION_LENGTH = 4000;
const MAX_ASIDE_LENGTH = 256 * 1024;

/** A fact without our own packets, and within the store's limits. Undefined when nothing is left of a message. */
export function storable(fact: RunFact, flaws: Flaws): RunFact | undefined {
  switch (fact.type) {
    case "message.user":
    case "message.assistant":
    case "plan.approved": {
      const text = fitText(stripPackets(fact.text), flaws);
      if (!/\S/.test(text)) return undefined;
      return "question" in fact
        ? { ...fact, text, question: fact.question?.slice(0, MAX_QUESTION_LENGTH) }
        : { ...fact, text };
    }
    case "tool.called":
      return fitCall(fact, flaws);
    case "tool.returned":
      return fitResult(fact, flaws);
    case "usage.reported":
      return { ...fact, model: name.safeParse(fact.model).data };
    case "context.compacted":
      return { ...fact, summary: fitText(stripPackets(fact.summary), flaws) };
    case "plan.updated":
      return isOversized(fact.items, flaws) ? undefined : fact;
    default:
      return fact;
  }
}

function fitText(text: string, flaws: Flaws): string {
  const surelyFits = text.length * WIDEST_ESCAPE <= MAX_ITEM_BYTES;
  return surelyFits || !isOversized(text, flaws) ? text : new Excerpt().push(text).finish();
}

function fitCall(fact: RunFact<"tool.called">, flaws: Flaws): RunFact {
  const call = { ...fact, call_id: label(fact.call_id), name: label(fact.name) ?? fact.name };
  // The input has an edit's text too.
  if (call.intent?.kind === "edit" && isLongAside(call.intent))
    call.intent = { kind: "edit", paths: call.intent.paths };
  if (isLongAside(call.intent)) call.intent = undefined;
  if (isDeeper(call.input, MAX_INPUT_DEPTH)) {
    flaws.clipped += 1;
    return { ...call, input: `[left out: nested deeper than ${MAX_INPUT_DEPTH} levels]` };
  }
  return isOversized(call, flaws) ? { ...call, input: new Excerpt().push(JSON.stringify(call.input)).finish() } : call;
}

function fitResult(fact: RunFact<"tool.returned">, flaws: Flaws): RunFact {
  const result = { ...fact, call_id: label(fact.call_id), output: fitText(stripPackets(fact.output), flaws) };
  return result.edits && isOversized(result, flaws) ? { ...result, edits: undefined } : result;
}

function isLongAside(value: unknown): boolean {
  return JSON.stringify(value ?? "").length > MAX_ASIDE_LENGTH;
}

function isOversized(value: unknown, flaws: Flaws): boolean {
  const oversized = Buffer.byteLength(JSON.stringify(value)) > MAX_ITEM_BYTES;
  if (oversized) flaws.clipped += 1;
  return oversized;
}

function isDeeper(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((member) => isDeeper(member, levels - 1));
}

function label(text: string | undefined): string | undefined {
  return text?.slice(0, MAX_LABEL_LENGTH);
}
