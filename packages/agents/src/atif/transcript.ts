// The Agent Trajectory Interchange Format. What it has no field for, our own export keeps under `extra`.
import type { RunFact } from "@agent-continuity/core/events/event";
import { anyAgentCall } from "../tools/any-agent.ts";
import { usageOf } from "../tools/usage.ts";
import { addChained, type Chain, finishChain, type ChainedRecord } from "../transcript/chain.ts";
import { contentText, countBlocks } from "../transcript/content.ts";
import type { Reading, TranscriptFormat } from "../transcript/format.ts";
import { asId, asRow, asRows, asText, type Row } from "../transcript/loose-json.ts";
import { isoTime } from "../transcript/time.ts";
import { restoredFact, restoredMessage } from "./extra.ts";

const COMPACTION = /^.{0,40}context (?:summari[sz]ation|compaction)/i;

interface State extends Chain {
  /** Set after a compaction. Unless its step had the summary, a harness hands that to its model as a user's step. */
  compaction?: "summarised" | "awaits_summary" | undefined;
}

export const atifFormat: TranscriptFormat<State> = {
  name: "atif",
  handEdited: true,
  recognises: (row) => /^ATIF/i.test(asText(row.schema_version) ?? "") || ("step_id" in row && "source" in row),
  start: () => ({ link: "" }),
  read(row, reading) {
    if ("schema_version" in row) return readHeader(row, reading);
    reading.conversation.id ??= reading.fingerprint(reading.file).slice(0, 32);
    reading.conversation.model = asText(row.model_name) ?? reading.conversation.model;
    const source = asText(row.source)?.toLowerCase();
    const links = linksOf(source, row, reading);
    if (!links) return reading.unknown(`source ${source}`);
    countBlocks(reading, row.message);
    addChained(reading, links, isoTime(row.timestamp));
  },
  finish: finishChain,
};

function readHeader(header: Row, reading: Reading<State>): void {
  const { conversation, state } = reading;
  const agent = asRow(header.agent);
  const extra = { ...asRow(agent.extra), ...asRow(header.extra) };
  conversation.id = asId(header.session_id ?? header.trajectory_id);
  conversation.agent = asText(agent.name);
  conversation.model = asText(agent.model_name);
  conversation.title = asText(extra.title);
  conversation.cwd = asText(extra.cwd);
  conversation.gitBranch = asText(extra.git_branch);
  state.link = conversation.id ?? "";
  reading.omit();
}

function linksOf(
  source: string | undefined,
  step: Row,
  { state, conversation }: Reading<State>,
): ChainedRecord[] | undefined {
  const text = contentText(step.message);
  const ours = asRow(asRow(step.extra).agent_continuity);
  const { compaction } = state;
  state.compaction = undefined;

  if (source === "user") {
    const words = restoredMessage("message.user", text, ours);
    const summary: RunFact = { type: "context.compacted", summary: text };
    return [
      compaction === "summarised" ? { hashed: summary, asides: [words] } : { fact: compaction ? summary : words },
    ];
  }
  if (source === "system") {
    const own = [...results(step, ours, false), ...restoredFact(ours.event)].map((fact) => ({ fact }));
    return ours.event ? own : [...own, { asides: readCompaction(step, text, state) }];
  }
  if (source !== "agent" && source !== "assistant") return undefined;
  return [
    ...(/\S/.test(text) ? [{ fact: restoredMessage("message.assistant", text, ours) }] : []),
    ...asRows(step.tool_calls).flatMap((call, index) => calls(call, asRows(ours.calls)[index])),
    ...results(step, ours, true).map((fact) => ({ fact })),
    { asides: usageIn(asRow(step.metrics), conversation.model) },
  ];
}

/** From version 1.7 on, the summary is the observation of the step that tells of it. */
function readCompaction(step: Row, text: string, state: State): RunFact[] {
  const isWorded = COMPACTION.test(text);
  if (!isWorded && asRow(asRow(step.extra).context_management).type !== "compaction") return [];
  const summary = contentText(asRows(asRow(step.observation).results).map(({ content }) => contentText(content)));
  if (isWorded) state.compaction = summary === "" ? "awaits_summary" : "summarised";
  return state.compaction === "awaits_summary" ? [] : [{ type: "context.compacted", summary }];
}

function usageIn(metrics: Row, model: string | undefined): RunFact[] {
  const usage = usageOf({
    model,
    prompt: metrics.prompt_tokens,
    output: metrics.completion_tokens,
    cacheRead: metrics.cached_tokens,
    cacheWrite: asRow(metrics.extra).cache_creation_input_tokens,
    cost: metrics.cost_usd,
  });
  return usage ? [usage] : [];
}

function calls(call: Row, ours: Row | undefined): ChainedRecord[] {
  const given = { id: asId(call.tool_call_id), name: asText(call.function_name) ?? "unknown", input: call.arguments };
  if (!ours) return anyAgentCall(given);
  const event = { call_id: given.id, name: given.name, input: given.input, ...ours, type: "tool.called" };
  return restoredFact(event).map((fact) => ({ fact }));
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
