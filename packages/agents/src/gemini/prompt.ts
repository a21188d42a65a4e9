import type { RunFact } from "@agent-continuity/core/events/event";
import { said } from "../tools/words.ts";
import { contentBlocks, taggedText, withoutElements } from "../transcript/content.ts";
import { asRows, type Row } from "../transcript/loose-json.ts";

const INJECTED_TAG = /^(?:session_context|hook_context|loaded_context)$/;
const HARNESS_TEXT =
  /^(?:This is the Gemini CLI\. We are setting up|System: Please continue|I ran the following shell command:)/;
const HARNESS_PROMPT = /^(?:System: Potential loop|Background execution update:)/;
const STEERING = /^User (?:steering update|hints?):\s*<user_input>/;
const INIT_TEMPLATE = /^You are an AI agent that brings the power of Gemini directly into the terminal/;
export const REFERENCED_FILES = "--- Content from referenced files ---";

/** A fact, and its name within its message. Null is a prompt that no person wrote. */
export type Part = [name: string, fact: RunFact | null, at?: string | undefined];

export function userParts(message: Row): Part[] {
  const blocks = contentBlocks(message.displayContent ?? message.content);
  // What is typed during a turn rides along with the next results.
  if (asRows(message.content).some((part) => "functionResponse" in part)) {
    return blocks.flatMap(steering).map((fact, index) => [`steering:${index}`, fact]);
  }
  const whole = blocks.join("\n").split(REFERENCED_FILES, 1)[0] ?? "";
  const typed = withoutElements(whole, (tag) => INJECTED_TAG.test(tag)).trim();
  if (/^<(?:state_snapshot|scratchpad)>/.test(typed)) {
    return [["summary", { type: "context.compacted", summary: taggedText(typed, "state_snapshot") ?? "" }]];
  }
  if (typed === "" || HARNESS_TEXT.test(typed)) return [];
  if (HARNESS_PROMPT.test(typed)) return [["text", null]];
  return [["text", steering(typed)[0] ?? { type: "message.user", text: INIT_TEMPLATE.test(typed) ? "/init" : typed }]];
}

function steering(text: string): RunFact[] {
  return STEERING.test(text) ? said("mid_turn", taggedText(text, "user_input")) : [];
}
