// Recent activity: messages, and tool calls with how they ended.
import { abridgeReply, abridgeRequest } from "./abridge.ts";
import type { Outcome } from "./checks.ts";
import { insertInPlace, type Placed } from "./quote.ts";

export interface KeptStep extends Placed {
  role: "user" | "assistant" | "tool";
  /** Whether `text` is all that the event says. */
  whole: boolean;
  /** For a reply: it was cut short. */
  partial: boolean;
  /** For a call: what kind of thing it does. */
  does: "lookup" | "edit" | "delegate" | "ask" | "other" | null;
  /** For a call: null until it returns. `output` is a few telling lines, or empty. */
  result: { position: number; outcome: Outcome; exitCode: number | null; output: string; whole: boolean } | null;
}

/** How much is kept. Messages and calls are counted apart, so that no run of calls pushes the talk out. */
export interface StepLimits {
  messages: number;
  calls: number;
  /** Of all messages together. */
  chars: number;
}

export const CHECKPOINT_STEPS: StepLimits = { messages: 100, calls: 40, chars: 22_000 };
const LATEST_MESSAGES = 2;
/** The shares of `chars` that one of the latest messages may take, and an older one. */
const LATEST_SHARE = 0.4;
const OLDER_SHARE = 0.16;

export function addStep(steps: KeptStep[], step: KeptStep, limits: StepLimits): void {
  insertInPlace(steps, step);
  const isCall = step.role === "tool";
  const alike = steps.filter(({ role }) => (role === "tool") === isCall).reverse();
  let chars = 0;
  for (const [age, each] of alike.entries()) {
    if (!isCall) shorten(each, Math.floor(limits.chars * (age < LATEST_MESSAGES ? LATEST_SHARE : OLDER_SHARE)));
    chars += each.text.length;
    if (age >= (isCall ? limits.calls : limits.messages) || chars > limits.chars) steps.splice(steps.indexOf(each), 1);
  }
}

function shorten(step: KeptStep, chars: number): void {
  if (step.text.length <= chars) return;
  step.text = (step.role === "user" ? abridgeRequest : abridgeReply)(step.text, chars);
  step.whole = false;
}
