// The state of reading a thread, and how each kind of fact changes it.
import type { RunFact } from "@agent-continuity/core/events/event";
import { approved, said } from "../tools/words.ts";
import { contentText } from "../transcript/content.ts";
import { digest } from "../transcript/digest.ts";
import type { Reading } from "../transcript/format.ts";
import { asInteger, asRow, asText, type Row } from "../transcript/loose-json.ts";
import type { RowPointer } from "../transcript/row-source.ts";
import { isoTime } from "../transcript/time.ts";
import type { Calls } from "./calls.ts";
import { type Keys, nextKey, nextKeyApart } from "./keys.ts";
import { isContext, promptFact } from "./prompt.ts";
import type { Usages } from "./usage.ts";
import { recordUserCommands } from "./user-shell.ts";

const MAX_TURNS = 500;

export interface State {
  keys: Keys;
  calls: Calls;
  usages: Usages;
  /** The points to go back to. A prompt that gave no entry has the key of the next one. */
  prompts: { key?: string | undefined; ordinal: number | undefined }[];
  /** A subagent's file starts with a copy of its parent's rows, up to this ordinal. */
  firstOwnOrdinal: number;
  turnOpen: boolean;
  /** Set from `task_started` to the turn's end. */
  task?: "started" | "working" | undefined;
  resetsAt?: string | undefined;
  hasShownMessages: boolean;
  /** What the model saw of the user, while a shown copy may still come. */
  held: RowPointer[];
  userCommands: RowPointer[];
  /** A digest of the latest prompt that was shown. */
  shownPrompt?: number | undefined;
  proposedPlan?: RowPointer | undefined;
  /** A digest of the goal's objective. */
  goal?: number | undefined;
}

export type CodexReading = Reading<State>;

/** Returns the last fact's key. */
export function addFacts(facts: RunFact[], row: Row, reading: CodexReading): string | undefined {
  const { state } = reading;
  let key: string | undefined;
  if (facts.length === 0) reading.omit();
  for (const fact of facts) {
    if (fact.type === "message.assistant" || fact.type === "tool.called") recordUserCommands(reading);
    key = nextKey(state.keys, fact.type);
    if (fact.type !== "tool.returned") state.turnOpen = fact.type !== "run.finished";
    if (fact.type === "run.finished") state.task = undefined;
    else if (fact.type === "message.assistant" || fact.type === "tool.called") state.task &&= "working";
    const lastPrompt = state.prompts.at(-1);
    if (lastPrompt) lastPrompt.key ??= key;
    reading.add({ key, at: isoTime(row.timestamp), fact });
  }
  return key;
}

export function addReply(text: string, row: Row, reading: CodexReading): void {
  addFacts([{ type: "message.assistant", text }], row, reading);
}

export function addPrompt(text: string, row: Row, reading: CodexReading): void {
  const { state } = reading;
  if (isContext(text)) return reading.omit();
  const key = nextKey(state.keys, "message.user");
  const fact = asGoal(promptFact(text, state.task === "working"), state);
  openTurn(fact && key, row, state);
  if (fact) reading.add({ key, at: isoTime(row.timestamp), fact });
  else reading.omit(key);

  const proposed =
    /^Implement the plan\.$/.test(text.trim()) && state.proposedPlan && reading.rowAt(state.proposedPlan);
  state.proposedPlan = undefined;
  if (!proposed) return;
  for (const plan of approved(contentText(asRow(asRow(proposed.payload).item).text))) {
    reading.add({ key: `${key}:plan`, at: isoTime(proposed.timestamp), fact: plan });
  }
}

/** A prompt that only begins like the harness's context. Version 0.1 took it for that, and so did not count it. */
export function addQuotingPrompt(text: string, row: Row, reading: CodexReading): void {
  const { state } = reading;
  const key = nextKeyApart(state.keys, "quoting");
  const fact = { type: "message.user", text, occasion: state.task === "working" ? "mid_turn" : undefined } as const;
  openTurn(key, row, state);
  reading.add({ key, at: isoTime(row.timestamp), fact }, { novel: true });
}

function openTurn(key: string | undefined, row: Row, state: State): void {
  state.turnOpen = true;
  state.prompts = [...state.prompts.slice(1 - MAX_TURNS), { key, ordinal: asInteger(row.ordinal) }];
}

/** Some clients also send `/goal` as a prompt, before or after its event. */
function asGoal(fact: RunFact | undefined, state: State): RunFact | undefined {
  const objective = fact?.type === "message.user" ? /^\/goal\s+(\S+\s.+)/s.exec(fact.text.trim())?.[1] : undefined;
  if (objective === undefined) return fact;
  return isNewGoal(objective, state) ? said("goal", objective)[0] : undefined;
}

/** The event is written again whenever the goal's status or its spending changes. */
export function addGoal(event: Row, row: Row, reading: CodexReading): void {
  const { state, conversation } = reading;
  const objective = asText(asRow(event.goal).objective)?.trim();
  if (objective === undefined) return;
  const isPersons = isNewGoal(objective, state) && !state.calls.setsGoal && conversation.parentId === undefined;
  const [fact] = isPersons ? said("goal", objective) : [];
  if (!fact) return reading.omit();
  reading.add({ key: nextKeyApart(state.keys, "goal"), at: isoTime(row.timestamp), fact }, { novel: true });
}

function isNewGoal(objective: string, state: State): boolean {
  const before = state.goal;
  return (state.goal = digest(objective)) !== before;
}

export function addUsage(fact: RunFact | undefined, row: Row, reading: CodexReading): void {
  if (fact) reading.add({ key: nextKeyApart(reading.state.keys, "usage"), at: isoTime(row.timestamp), fact });
  else reading.omit();
}

/** Goes back to before the last `turns` prompts. */
export function goBack(turns: number, key: () => string, row: Row, reading: CodexReading): void {
  const before = (turns > 0 ? reading.state.prompts.splice(-turns) : []).find((prompt) => prompt.key)?.key;
  if (before === undefined) reading.omit();
  else reading.add({ key: key(), at: isoTime(row.timestamp), before });
}
