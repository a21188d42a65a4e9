// A sentence that no longer holds must not come back with a quote of the message that it was in.
import type { Checkpoint } from "./fold.ts";
import type { Quote } from "./quote.ts";

const ONLY_A_NOTE = /^\[rule withdrawn at #\d+\]$/;

export function strikeRule(state: Checkpoint, rule: Quote, withdrawnAt: number): void {
  const note = `[rule withdrawn at #${withdrawnAt}]`;
  // A goal that is one sentence with a rule in it is still the goal.
  const isTheGoal = state.requests.list.some(
    ({ position, text }) => position === state.requests.goal && text === rule.text,
  );
  rewrite(state, rule, isTheGoal ? `${rule.text} ${note}` : note);
}

/** The words stay, since they say what the later decision turned away from. */
export function markReversed(state: Checkpoint, decision: Quote, reversedAt: number): void {
  rewrite(state, decision, `${decision.text} [reversed at #${reversedAt}]`);
}

export function isStruckOut(text: string): boolean {
  return ONLY_A_NOTE.test(text);
}

function rewrite({ requests, steps, runs }: Checkpoint, sentence: Quote, replacement: string): void {
  const ofRuns = runs.list.flatMap(({ request, reply }) => [request, reply]);
  for (const quote of [...requests.list, ...steps, ...ofRuns]) {
    if (quote?.position === sentence.position) quote.text = quote.text.replace(sentence.text, () => replacement);
  }
}
