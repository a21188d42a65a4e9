// Recent activity: messages, and tool calls with how they ended.
import type { LogEvent } from "../events/event.ts";
import type { ToolIntent } from "../events/run-bodies.ts";
import { canonicalJson } from "../json/canonical.ts";
import { cutMiddle, cutText, oneLine } from "../text/cut.ts";
import type { Quote } from "./quote.ts";
import type { OpenCall } from "./tools.ts";

export interface Step extends Quote {
  role: "user" | "assistant" | "tool";
  /** Whether `text` is all that the event says. */
  whole: boolean;
  /** For a reply: it was cut short. */
  partial: boolean;
  /** For a call: it only reads or searches. */
  lookup: boolean;
  /** For a call: null until it returns. `output` is a few telling lines, or empty. */
  result: { position: number; failed: boolean; exitCode: number | null; output: string; whole: boolean } | null;
}

/** How much recent activity is kept: `chars` in all, where only the latest messages may be longer than `olderChars`. */
export interface StepLimits {
  steps: number;
  chars: number;
  latestChars: number;
  olderChars: number;
}

export const CHECKPOINT_STEPS: StepLimits = { steps: 60, chars: 16_000, latestChars: 5000, olderChars: 900 };
const LATEST_MESSAGES = 2;
const CALL_CHARS = 300;

export function messageStep(
  event: LogEvent<"message.user" | "message.assistant">,
  text: string,
  limits: StepLimits,
): Step {
  return {
    position: event.position,
    role: event.type === "message.user" ? "user" : "assistant",
    text: cutMiddle(text, limits.latestChars),
    whole: text.length <= limits.latestChars,
    partial: event.status === "partial",
    lookup: false,
    result: null,
  };
}

export function callStep({ position, kind, command, lookup }: OpenCall): Step {
  const text = cutText(oneLine(kind === "shell" ? `$ ${command}` : command), CALL_CHARS);
  const whole = kind !== "edit" && kind !== "delegate" && !/…|<</.test(text);
  return { position, role: "tool", text, whole, partial: false, lookup, result: null };
}

export function addStep(steps: Step[], step: Step, limits: StepLimits): void {
  steps.push(step);
  if (step.role !== "tool") {
    const older = steps.filter(({ role }) => role !== "tool").at(-1 - LATEST_MESSAGES);
    if (older && older.text.length > limits.olderChars) {
      older.text = cutMiddle(older.text, limits.olderChars);
      older.whole = false;
    }
  }
  let chars = steps.reduce((sum, each) => sum + sizeOf(each), 0);
  while (steps.length > limits.steps || chars > limits.chars) chars -= sizeOf(steps.shift());
}

function sizeOf(step: Step | undefined): number {
  return (step?.text.length ?? 0) + (step?.result?.output.length ?? 0);
}

export function describeCall({ name, input }: LogEvent<"tool.called">, intent: ToolIntent | null): string {
  switch (intent?.kind) {
    case "shell":
      return intent.command;
    case "read":
    case "edit":
      return `${intent.kind} ${intent.paths.join(", ")}`;
    case "search":
      return `search ${intent.query}`;
    case "delegate":
      return `delegate: ${intent.task}`;
    default:
      return `${name} ${describeInput(input)}`;
  }
}

/** Keys are sorted, because their order does not survive storage. */
function describeInput(input: unknown): string {
  const show = (value: unknown): string => (typeof value === "string" ? value : canonicalJson(value ?? null));
  if (typeof input !== "object" || input === null || Array.isArray(input)) return show(input);
  const fields = Object.entries(input).toSorted(([one], [other]) => (one < other ? -1 : 1));
  return fields.map(([key, value]) => `${key}=${show(value)}`).join(" ");
}
