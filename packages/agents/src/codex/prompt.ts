import type { RunFact } from "@agent-continuity/core/events/event";
import { said } from "../tools/words.ts";
import { taggedText } from "../transcript/content.ts";

const CONTEXT =
  /^\s*(?:# AGENTS\.md instructions|<(?:environment_context|user_instructions|user_shell_command|user_action|subagent_notification|turn_aborted|skill)>)/;
const HARNESS_PROMPT =
  /^\s*<(?:codex_internal_context|goal_context|hook_prompt|heartbeat|recommended_plugins|subagent_message)[ >]/;
const WRAPPER = /^\s*##? (?:Context from my IDE|Files mentioned|Selected text|In app browser|Code review guidelines)/;
const REQUEST = /## My request(?: for Codex)?:/;
const APPROVED_PLAN = /^\s*(?:(?=PLEASE IMPLEMENT THIS PLAN:\n)|A previous agent produced the plan below[^\n]*\n)/;
/** What Codex sends for a command, and the command that the person typed. */
const TEMPLATES: [RegExp, string][] = [
  [/^Generate a file named AGENTS\.md that serves as a contributor guide/, "/init"],
  [/^Review the current code changes \(staged, unstaged, and untracked files\) and provide/, "/review"],
  [/^Review the code changes against the base branch '([^'\n]+)'\. (?:The merge base|Start by finding)/, "/review"],
  [
    /^Review the code changes introduced by commit (\w+)[^\n]*\. Provide prioritized, actionable findings\.$/,
    "/review",
  ],
  [/^\s*##? (?:Code review guidelines|Review guidelines):\n/, "/review"],
];

/** Whether a user's message only informs the model, and starts no turn. */
export function isContext(text: string): boolean {
  return CONTEXT.test(text);
}

/** For a message that the user was never shown, which is more often the harness's. */
export function looksTyped(text: string): boolean {
  return !/^\s*(?:$|<|\[\w+ omitted|Warning: |You are performing a CONTEXT|You have exceeded|Another language model)/.test(
    text,
  );
}

/** What starts a turn, as the words of whoever wrote them. Undefined when that was Codex itself. */
export function promptFact(given: string, isMidTurn: boolean): RunFact | undefined {
  if (HARNESS_PROMPT.test(given)) return undefined;
  if (/^\s*<codex_delegation>/.test(given)) {
    return {
      type: "message.assistant",
      text: `Task from another Codex thread:\n\n${taggedText(given, "input") ?? given}`,
    };
  }
  const marker = WRAPPER.test(given) ? REQUEST.exec(given) : null;
  const text = marker ? given.slice(marker.index + marker[0].length).trim() : given;
  if (APPROVED_PLAN.test(text)) return said("plan", text.replace(APPROVED_PLAN, ""))[0];
  return { type: "message.user", text: commandFor(text) ?? text, occasion: isMidTurn ? "mid_turn" : undefined };
}

function commandFor(text: string): string | undefined {
  for (const [template, command] of TEMPLATES) {
    const match = template.exec(text);
    if (match) return [command, ...match.slice(1)].join(" ");
  }
  return undefined;
}
