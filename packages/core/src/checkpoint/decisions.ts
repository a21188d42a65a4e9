import type { LogEvent } from "../events/event.ts";
import { type Item, itemOf } from "./item.ts";
import { turnsFrom } from "./topic.ts";
import { CHOICE, QUESTION } from "./wording.ts";

export interface Decision extends Item {
  /** The name of the branch that it was made on, if a merge brought it. */
  mergedFrom?: string;
}

interface Decisions {
  decisions: Decision[];
}

const MAX_PER_SOURCE = 12;
const MAX_PER_MESSAGE = 3;

/** Takes in the choices and dead ends of a message. One that turns from a stated decision only marks it. */
export function guessDecisions(state: Decisions, event: LogEvent, sentences: readonly string[], by: Item["by"]): void {
  let room = MAX_PER_MESSAGE;
  for (const [index, text] of sentences.entries()) {
    const chooses = CHOICE.test(text) && !text.endsWith(":");
    if (QUESTION.test(text) || (!chooses && by === "agent")) continue;
    const reversed = state.decisions.filter((old) => old.position < event.position && turnsFrom(text, old.text));
    for (const old of reversed) old.outdatedAt = event.position;
    state.decisions = state.decisions.filter((old) => old.source !== "guessed" || !reversed.includes(old));
    if (room === 0 || !(chooses || reversed.length > 0)) continue;
    addDecision(state, itemOf("decision", event, { text, source: "guessed", by, index }));
    room -= 1;
  }
}

export function addDecision(state: Decisions, decision: Item): void {
  const same = state.decisions.find(({ text }) => text === decision.text);
  if (same?.source === "stated" && (decision.source !== "stated" || decision.by === "agent")) return;
  const all = [...state.decisions.filter((old) => old !== same), decision];
  const spare = ["guessed", "observed"].flatMap((kind) =>
    byAuthority(all.filter(({ source }) => source === kind)).slice(MAX_PER_SOURCE),
  );
  state.decisions = all.filter((each) => !spare.includes(each));
}

/** Stated ones, then the user's, then the agent's; the newest first within each. */
export function byAuthority(decisions: readonly Decision[]): Decision[] {
  const rankOf = ({ source, by }: Item): number => (source === "stated" ? 0 : by === "user" ? 1 : 2);
  return decisions.toReversed().toSorted((one, other) => rankOf(one) - rankOf(other));
}
