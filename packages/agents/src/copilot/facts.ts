// What an event says happened. The transcript and the stream of `--output-format json` hold the same events.
import type { RunFact } from "@agent-continuity/core/events/event";
import { callFacts, type ToolCall } from "../tools/call.ts";
import { type Result, withoutOutcome } from "../tools/result.ts";
import { COMPLETED, type Ending, failure, INTERRUPTED } from "../tools/stop.ts";
import { type Usage, usageOf } from "../tools/usage.ts";
import { approved, said } from "../tools/words.ts";
import { contentText } from "../transcript/content.ts";
import type { Reading } from "../transcript/format.ts";
import { asRow, asText, type Row } from "../transcript/loose-json.ts";
import { type Recent, remember, take } from "../transcript/recent.ts";
import type { RowPointer } from "../transcript/row-source.ts";
import { isoTime } from "../transcript/time.ts";
import { copilotEnding } from "./ending.ts";
import { copilotResult, type Shells } from "./result.ts";
import { todoChanges, type Todos } from "./todos.ts";
import { callsIn, copilotIntent } from "./tools.ts";

/** Prompts that Copilot CLI writes by itself. */
const NOT_TYPED = /^(?:autopilot|system|skill|agent|schedule|hook)\b/;

export interface Memory {
  /** For each call that has no result yet, the message that asked for it. */
  calls: Recent<RowPointer>;
  shells: Shells;
  todos: Todos;
  /** `answered` is a reply that asks for no tool, which ends the turn along with its round. */
  turn: "over" | "open" | "answered";
}

type EventReading = Pick<Reading<Memory>, "state" | "pointer" | "rowAt">;

export function emptyMemory(): Memory {
  return { calls: [], shells: [], todos: [], turn: "over" };
}

/** Undefined for the main agent's own events. */
export function subagentOf(event: Row): string | undefined {
  return asText(event.agentId ?? asRow(event.data).parentToolCallId);
}

/** Undefined for a kind of event that tells of no work. */
export function factsOf(event: Row, reading: EventReading): RunFact[] | undefined {
  const data = asRow(event.data);
  // A subagent's turns are not its parent's.
  const state = subagentOf(event) === undefined ? reading.state : { ...reading.state, turn: "open" as const };
  switch (event.type) {
    case "user.message":
      state.turn = "open";
      return prompt(event);
    case "assistant.message": {
      const calls = callsIn(data);
      for (const { id = "" } of calls) remember(state.calls, id, reading.pointer());
      state.turn = calls.length === 0 ? "answered" : "open";
      return [...reply(data.content), ...calls.flatMap((call) => callFacts(call, copilotIntent(call)))];
    }
    case "tool.execution_complete":
      return completion(data, reading);
    case "human_response.recorded":
      return data.actor === "human_response" ? planReview(asRow(data.response)) : [];
    case "session.usage_record":
      return usage(data.usage);
    case "session.compaction_complete":
      if (data.success === false) return [];
      return [
        { type: "context.compacted", summary: asText(data.summaryContent) ?? "" },
        ...usage(data.compactionTokensUsed),
      ];
    case "session.task_complete":
      if (data.success === false) return [];
      state.turn = "answered";
      return reply(data.summary);
    case "assistant.turn_end":
      return state.turn === "answered" ? end(state, COMPLETED) : [];
    case "session.error":
      return end(state, copilotEnding(data, isoTime(event.timestamp)));
    case "abort":
      return [...(state === reading.state ? cancelCalls(state) : []), ...end(state, INTERRUPTED)];
    case "session.shutdown":
      return end(state, INTERRUPTED);
    case "subagent.completed":
      return subagentOf(event) === undefined ? [] : [COMPLETED];
    case "subagent.failed":
      return subagentOf(event) === undefined ? [] : [failure(asText(data.error) ?? "")];
    default:
      return undefined;
  }
}

function prompt(event: Row): RunFact[] {
  const { content, source, delivery, isAutopilotContinuation } = asRow(event.data);
  if (isAutopilotContinuation === true || NOT_TYPED.test(asText(source) ?? "")) return [];
  return said(delivery === "steering" ? "mid_turn" : undefined, contentText(content));
}

function reply(content: unknown): RunFact[] {
  const text = contentText(content);
  return text.trim() === "" ? [] : [{ type: "message.assistant", text }];
}

function completion(data: Row, reading: EventReading): RunFact[] {
  const { calls, shells, todos } = reading.state;
  const id = asText(data.toolCallId);
  const asked = take(calls, id);
  const known = asked && callsIn(asRow(reading.rowAt(asked).data)).find((call) => call.id === id);
  const call: ToolCall = known ?? { id, name: "unknown", input: {} };
  const query = call.name === "sql" && data.success === true ? asText(asRow(call.input).query) : undefined;
  return [...copilotResult(call, data, shells), ...todoChanges(query ?? "", todos)];
}

function planReview({ responseKind, approved: isApproved, planContent, summary, feedback }: Row): RunFact[] {
  if (responseKind !== "exit_plan_mode") return [];
  if (isApproved !== true) return said("refusal", feedback);
  return [...approved(asText(planContent) ?? summary), ...said("approval", feedback)];
}

/** Its `cost` is in premium requests, which are no sum of money. */
export function copilotUsage(given: unknown): Usage | undefined {
  const { model, inputTokens: prompt, outputTokens: output, cacheReadTokens, cacheWriteTokens } = asRow(given);
  return usageOf({ model, prompt, output, cacheRead: cacheReadTokens, cacheWrite: cacheWriteTokens });
}

function usage(given: unknown): RunFact[] {
  const used = copilotUsage(given);
  return used ? [used] : [];
}

/** An error between turns, such as a failed login, ends nothing. */
function end(state: Memory, ending: Ending): RunFact[] {
  const wasOver = state.turn === "over";
  state.turn = "over";
  return wasOver && ending.stop_reason !== "usage_limit" ? [] : [ending];
}

/** A call that the person interrupted never gets a result. */
function cancelCalls({ calls }: Memory): Result[] {
  return calls.splice(0).map(([call_id]) => {
    return withoutOutcome({ type: "tool.returned", call_id, output: "", exit_code: null }, "cancelled");
  });
}
