// What a person says outside a turn's prompt.
import type { RunFact } from "@agent-continuity/core/events/event";
import { asText, asTexts } from "../transcript/loose-json.ts";

export type Words = RunFact<"message.user">;

export function said(occasion: Words["occasion"], given: unknown): Words[] {
  const text = asText(given)?.trim();
  return text ? [{ type: "message.user", text, occasion }] : [];
}

/** `choices` is one text, or several where the question allows that. */
export function answered(question: unknown, choices: unknown): Words[] {
  return said("answer", asTexts([choices].flat()).join(", ")).map((words) => ({
    ...words,
    question: asText(question),
  }));
}

export function approved(plan: unknown): RunFact<"plan.approved">[] {
  return said(undefined, plan).map(({ text }) => ({ type: "plan.approved", text }));
}
