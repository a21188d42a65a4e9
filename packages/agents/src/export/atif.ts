// A branch as an ATIF trajectory. What the format has no field for goes under `extra`, so that it imports again whole.
import { isRow, type Row } from "../transcript/loose-json.ts";
import type { LogEvent } from "@agent-continuity/core/events/event";
import type { SessionView } from "@agent-continuity/core/wire/sessions";
import { describeEvent } from "./describe.ts";

interface AtifStep {
  timestamp: string;
  source: "user" | "agent" | "system";
  message: string;
  model_name?: string | undefined;
  tool_calls?: { tool_call_id: string; function_name: string; arguments: Row }[];
  observation?: { results: { source_call_id?: string | undefined; content: string }[] };
  metrics?: Row;
  extra: { agent_continuity: Row & { calls?: Row[]; results?: Row[] } };
}

/** The document, a line at a time and a step a line. */
export async function* atifLines(session: SessionView, events: AsyncIterable<LogEvent>): AsyncGenerator<string> {
  const builder = new StepBuilder();
  let count = 0;
  let previous: string | undefined;
  for await (const step of builder.steps(events)) {
    yield previous === undefined ? opening(session, builder.run) : `${previous},`;
    previous = JSON.stringify({ step_id: (count += 1), ...step });
  }
  yield previous ?? opening(session, builder.run);
  yield "]}";
}

function opening({ session_id, title, project, agent }: SessionView, run: LogEvent<"run.started"> | undefined): string {
  const header = {
    schema_version: "ATIF-v1.6",
    session_id,
    agent: { name: run?.agent ?? agent ?? "unknown", version: "unknown", model_name: run?.model },
    extra: { title, project, cwd: run?.cwd, git_branch: run?.git_branch },
  };
  return `${JSON.stringify(header).slice(0, -1)},"steps":[`;
}

/** One step holds a reply, the calls that follow it, their results and what it all used. */
class StepBuilder {
  run: LogEvent<"run.started"> | undefined;
  #open: AtifStep | undefined;
  /** The open step, and what came while it was open. */
  #waiting: AtifStep[] = [];

  async *steps(events: AsyncIterable<LogEvent>): AsyncGenerator<AtifStep> {
    for await (const event of events) {
      if (this.#joinsOpenStep(event)) continue;
      yield* this.#waiting.splice(0);
      this.#open = undefined;
      this.#begin(event);
    }
    yield* this.#waiting.splice(0);
  }

  #joinsOpenStep(event: LogEvent): boolean {
    const open = this.#open;
    if (!open) return false;
    if (event.type === "tool.returned") return addResult(open, event);
    // A reply's usage may come before any of it.
    const isBlank = open.message === "" && !open.tool_calls;
    if (event.type === "tool.called" && !open.observation) addCall(open, event);
    else if (event.type === "usage.reported" && !open.metrics && event.follows === undefined) addUsage(open, event);
    else if (event.type === "message.assistant" && isBlank && event.status === "completed")
      Object.assign(open, { message: event.text, timestamp: event.at });
    else if (event.type === "plan.updated") this.#waiting.push(...systemSteps(event));
    else return false;
    return true;
  }

  #begin(event: LogEvent): void {
    if (event.type === "run.started") this.run = event;
    else if (event.type === "message.user") this.#waiting.push(messageStep("user", event));
    else if (event.type === "message.assistant") this.#openStep(messageStep("agent", event));
    else if (event.type === "tool.called") addCall(this.#openStep(newStep("agent", event, "")), event);
    else if (event.type === "usage.reported") addUsage(this.#openStep(newStep("agent", event, "")), event);
    else this.#waiting.push(...systemSteps(event));
  }

  #openStep(step: AtifStep): AtifStep {
    step.model_name = this.run?.model;
    step.extra.agent_continuity.agent = this.run?.agent;
    this.#waiting.push(step);
    return (this.#open = step);
  }
}

function newStep(source: AtifStep["source"], { at }: LogEvent, message: string): AtifStep {
  return { timestamp: at, source, message, extra: { agent_continuity: {} } };
}

function messageStep(source: AtifStep["source"], event: LogEvent<"message.user" | "message.assistant">): AtifStep {
  const step = newStep(source, event, event.text);
  if (event.status === "partial") step.extra.agent_continuity.status = "partial";
  if (event.type === "message.user")
    Object.assign(step.extra.agent_continuity, { occasion: event.occasion, question: event.question });
  return step;
}

function addCall(step: AtifStep, { call_id, event_id, name, input, intent }: LogEvent<"tool.called">): void {
  const call = { tool_call_id: call_id ?? event_id, function_name: name, arguments: isRow(input) ? input : { input } };
  (step.tool_calls ??= []).push(call);
  (step.extra.agent_continuity.calls ??= []).push(isRow(input) ? { intent } : { intent, input });
}

function addUsage(step: AtifStep, usage: LogEvent<"usage.reported">): void {
  step.model_name = usage.model ?? step.model_name;
  step.metrics = {
    prompt_tokens: usage.input_tokens + usage.cache_read_tokens + usage.cache_write_tokens,
    completion_tokens: usage.output_tokens,
    cached_tokens: usage.cache_read_tokens,
    cost_usd: usage.cost_usd,
    extra: { cache_creation_input_tokens: usage.cache_write_tokens },
  };
}

function outcomeOf({ exit_code, is_error, no_outcome, edits }: LogEvent<"tool.returned">): Row {
  return { exit_code, is_error, no_outcome, edits };
}

/** ATIF lets a result name only a call of its own step. */
function addResult(step: AtifStep, result: LogEvent<"tool.returned">): boolean {
  const { call_id, output } = result;
  const call = step.tool_calls?.findLast(({ tool_call_id }) => call_id === undefined || tool_call_id === call_id);
  if (!call) return false;
  (step.observation ??= { results: [] }).results.push({ source_call_id: call.tool_call_id, content: output });
  (step.extra.agent_continuity.results ??= []).push(outcomeOf(result));
  return true;
}

function systemSteps(event: LogEvent): AtifStep[] {
  if (event.type === "tool.returned") {
    const { call_id, output: content } = event;
    const step = {
      ...newStep("system", event, "The result of an earlier call."),
      observation: { results: [{ content }] },
    };
    step.extra.agent_continuity.results = [{ call_id, ...outcomeOf(event) }];
    return [step];
  }
  const description = describeEvent(event);
  if (description === undefined) return [];
  const { position: _position, hash: _hash, recorded_at: _recordedAt, ...fields } = event;
  return [{ ...newStep("system", event, description), extra: { agent_continuity: { event: fields } } }];
}
