// `codex exec --json`.
import { type AgentStream, conversation, reply, type StreamReader, type StreamStep, used } from "../stream.ts";
import { callFacts, pathIntent, wholePlan } from "../tools/call.ts";
import { type Result, withoutOutcome } from "../tools/result.ts";
import { COMPLETED, endingOnError } from "../tools/stop.ts";
import { contentText } from "../transcript/content.ts";
import { asInteger, asRow, asRows, asText, type Row } from "../transcript/loose-json.ts";
import { itemOutcome } from "./output.ts";
import { codexCall } from "./tools.ts";
import { codexUsage } from "./usage.ts";

export const stream: AgentStream = { args: ["exec", "--json", "-"], reader: readCodexStream };

function readCodexStream(): StreamReader {
  const startedItems = new Map<unknown, Row>();
  let lastPlan = "";

  /** The list is printed again, unchanged, when the turn ends. */
  function plan(item: Row): StreamStep[] {
    const items = asRows(item.items).map(({ text, completed }) => ({ text, status: completed ? "done" : "pending" }));
    const fact = wholePlan(items);
    const previous = lastPlan;
    lastPlan = JSON.stringify(fact);
    return lastPlan === previous ? [] : [fact];
  }

  function readItem(item: Row, completed: boolean): StreamStep[] {
    if (item.type === "agent_message") return completed ? reply(item.text) : [];
    if (item.type === "todo_list") return plan(item);
    const call = callOf(item);
    if (call === null) return [];
    // Some items are printed only once they are complete.
    const steps = startedItems.has(item.id) ? [] : call;
    if (completed) startedItems.delete(item.id);
    else startedItems.set(item.id, item);
    return completed ? [...steps, withoutOutcome(resultOf(item), itemOutcome(item))] : steps;
  }

  /** A command that outlives its turn is never printed again. */
  function stillRunning(): StreamStep[] {
    const results = [...startedItems.values()].map((item) => withoutOutcome(resultOf(item), "background"));
    startedItems.clear();
    return results;
  }

  return (record) => {
    switch (record.type) {
      case "thread.started":
        return conversation(record.thread_id);
      case "turn.started":
        return [];
      case "item.started":
      case "item.updated":
      case "item.completed":
        return readItem(asRow(record.item), record.type === "item.completed");
      case "turn.completed":
        // The stream has no figures for single replies.
        return [...stillRunning(), ...used(codexUsage(asRow(record.usage))), COMPLETED];
      case "error":
        return [endingOnError(asText(record.message) ?? "")];
      case "turn.failed":
        return [endingOnError(asText(asRow(record.error).message) ?? "")];
      default:
        return null;
    }
  };
}

function callOf(item: Row): StreamStep[] | null {
  const id = asText(item.id);
  const tool = asText(item.tool) ?? "unknown";
  switch (item.type) {
    case "command_execution":
      return codexCall({ id, name: "exec_command", input: { cmd: scriptOf(asText(item.command) ?? "") } });
    case "file_change": {
      const paths = asRows(item.changes).map((change) => change.path);
      return callFacts({ id, name: "apply_patch", input: { changes: item.changes } }, pathIntent("edit", paths));
    }
    case "mcp_tool_call":
      return codexCall({ id, name: `mcp__${asText(item.server) ?? "unknown"}__${tool}`, input: item.arguments });
    case "collab_tool_call":
      return codexCall({ id, name: tool, input: { message: asText(item.prompt) } });
    case "web_search":
      return codexCall({ id, name: "web_search", input: { query: item.query } });
    default:
      return null;
  }
}

function resultOf(item: Row): Result {
  const output = asText(item.aggregated_output) ?? asText(asRow(item.error).message);
  return {
    type: "tool.returned",
    call_id: asText(item.id),
    output: output ?? contentText(asRow(item.result).content),
    exit_code: asInteger(item.exit_code) ?? null,
    is_error: item.status === "failed" || undefined,
  };
}

/** The stream gives a command as one quoted line, such as `/bin/bash -lc 'npm test'`. */
function scriptOf(commandLine: string): string {
  const shell = /^\S*sh -l?c /.exec(commandLine);
  if (shell === null) return commandLine;
  const quoted = commandLine.slice(shell[0].length);
  let script = "";
  let quote = "";
  for (let index = 0; index < quoted.length; index++) {
    const character = quoted.charAt(index);
    if (character === quote) quote = "";
    else if (quote === "" && `'"`.includes(character)) quote = character;
    else if (character === "\\" && escapes(quote, quoted.charAt(index + 1))) script += quoted.charAt(++index);
    else script += character;
  }
  return script;
}

function escapes(quote: string, next: string): boolean {
  return quote === "" || (quote === '"' && '"\\$`'.includes(next));
}
