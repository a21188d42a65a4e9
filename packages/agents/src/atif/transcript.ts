// The Agent Trajectory Interchange Format. What it has no field for, our own export keeps under `extra`.
import type { RunFact } from "@agent-continuity/core/events/event";
import { anyAgentCall } from "../tools/any-agent.ts";
import { addChained, type Chain, finishChain } from "../transcript/chain.ts";
import { contentText } from "../transcript/content.ts";
import type { Reading, TranscriptFormat } from "../transcript/format.ts";
import { asId, asRow, asRows, asText, type Row } from "../transcript/loose-json.ts";
import { isoTime } from "../transcript/time.ts";
import { restoredFact } from "./extra.ts";

interface State extends Chain {
  /** A harness hands a summary back to its model as a user's step. */
  awaitsSummary: boolean;
}

export const atifFormat: TranscriptFormat<State> = {
  name: "atif",
  handEdited: true,
  recognises: (row) => /^ATIF/i.test(asText(row.schema_version) ?? "") || ("step_id" in row && "source" in row),
  start: () => ({ link: "", awaitsSummary: false }),
  read(row, reading) {
    if ("schema_version" in row) return readHeader(row, reading);
    reading.conversation.id ??= reading.fingerprint(reading.file).slice(0, 32);
    reading.conversation.model = asText(row.model_name) ?? reading.conversation.model;
    for (const fact of factsOf(row, reading)) addChained(reading, fact, isoTime(row.timestamp));
  },
  finish: finishChain,
};

function readHeader(header: Row, { conversation, state }: Reading<State>): void {
  const agent = asRow(header.agent);
  const extra = { ...asRow(agent.extra), ...asRow(header.extra) };
  conversation.id = asId(header.session_id ?? header.trajectory_id);
  conversation.agent = asText(agent.name);
  conversation.model = asText(agent.model_name);
  conversation.title = asText(extra.title);
  conversation.cwd = asText(extra.cwd);
  conversation.gitBranch = asText(extra.git_branch);
  state.link = conversation.id ?? "";
}

function factsOf(step: Row, reading: Reading<State>): RunFact[] {
  const { state } = reading;
  const text = contentText(step.message);
  const source = asText(step.source)?.toLowerCase();
  const ours = asRow(asRow(step.extra).agent_continuity);
  const isSummary = state.awaitsSummary;
  state.awaitsSummary =
    source === "system" && !ours.event && /^.{0,40}context (?:summari[sz]ation|compaction)/i.test(text);

  if (source === "user")
    return [isSummary ? { type: "context.compacted", summary: text } : message("message.user", text, ours)];
  if (source === "system") return [...results(step, ours, false), ...restoredFact(ours.event)];
  if (source !== "agent" && source !== "assistant") {
    reading.unknown(`source ${source}`);
    return [];
  }
  const reply = /\S/.test(text) ? [message("message.assistant", text, ours)] : [];
  return [
    ...reply,
    ...asRows(step.tool_calls).flatMap((call, index) => calls(call, asRows(ours.calls)[index])),
    ...results(step, ours, true),
  ];
}

function message(type: "message.user" | "message.assistant", text: string, ours: Row): RunFact {
  return ours.status === "partial" ? { type, text, status: "partial" } : { type, text };
}

function calls(call: Row, ours: Row | undefined): RunFact[] {
  const given = { id: asId(call.tool_call_id), name: asText(call.function_name) ?? "unknown", input: call.arguments };
  if (!ours) return anyAgentCall(given);
  return restoredFact({ call_id: given.id, name: given.name, input: given.input, ...ours, type: "tool.called" });
}

/** A system step's observation is the harness's own, unless we put a late result there. */
function results(step: Row, ours: Row, fromAgent: boolean): RunFact[] {
  const [call, ...others] = asRows(step.tool_calls);
  return asRows(asRow(step.observation).results).flatMap((result, index): RunFact[] => {
    const call_id = asId(result.source_call_id ?? (others.length === 0 ? call?.tool_call_id : undefined));
    const returned = { type: "tool.returned", call_id, output: contentText(result.content) } as const;
    const known = asRows(ours.results)[index];
    if (known) return restoredFact({ ...returned, ...known });
    return fromAgent && "content" in result ? [returned] : [];
  });
}
