// Pairs Codex's calls with their results, which reach the file by three routes: a call's own output, a later
// `write_stdin`, or in code mode an item that has an id of its own.
import type { RunFact } from "@agent-continuity/core/events/event";
import type { ToolIntent } from "@agent-continuity/core/events/run-bodies";
import { callFacts, commandLine, pathIntent, shellIntent, type ToolCall } from "../tools/call.ts";
import { contentText } from "../transcript/content.ts";
import { asId, asInteger, asRow, asText, parseJson, type Row } from "../transcript/loose-json.ts";
import { recall, type Recent, remember, take } from "../transcript/recent.ts";
import { readOutput } from "./output.ts";
import { scriptedCalls } from "./script.ts";
import { codexCall, codexIntent } from "./tools.ts";

const MAX_COMMAND_LENGTH = 2000;
const INTERRUPTED_EXIT_CODE = -1;

export interface Calls {
  /** The command of each unanswered call. */
  commands: Recent<string>;
  /** The command of each process that still runs. */
  processes: Recent<string>;
  /** The scripts that wait for an item, by what the item will be. */
  scripts: Recent<string>;
  /** The scripts whose item has answered for them. */
  answered: Recent<true>;
}

export function noCalls(): Calls {
  return { commands: [], processes: [], scripts: [], answered: [] };
}

export function readCall(calls: Calls, item: Row, id: string): RunFact[] {
  const name = asText(item.name) ?? (asText(item.type) ?? "").replace(/_call$/, "");
  const text = asText(item.arguments);
  const input = text === undefined ? (item.arguments ?? item.input ?? item.action) : (parseJson(text) ?? text);
  if (name !== "exec" || typeof input !== "string") return plainCall(calls, { id, name, input });

  const inner = scriptedCalls(input);
  const [only] = inner;
  if (inner.length === 1 && only?.input !== undefined) {
    const awaited = itemSignature(only.name, codexIntent(only.name, only.input));
    remember(calls.scripts, awaited, id, 16);
    return plainCall(calls, { id, ...only });
  }
  const plan = inner.findLast((call) => call.name === "update_plan");
  return callFacts({ id, name, input }, undefined, asRow(plan?.input).plan);
}

function plainCall(calls: Calls, call: ToolCall & { id: string }): RunFact[] {
  const processId = call.name === "write_stdin" ? asId(asRow(call.input).session_id) : undefined;
  const polled = shellIntent(recall(calls.processes, processId));
  const intent = polled ?? codexIntent(call.name, call.input);
  if (intent?.kind === "shell") remember(calls.commands, call.id, intent.command.slice(0, MAX_COMMAND_LENGTH));
  return polled ? callFacts(call, polled) : codexCall(call);
}

export function readCallOutput(calls: Calls, item: Row, id: string): RunFact[] {
  const command = take(calls.commands, id);
  if (take(calls.answered, id)) return [];
  const { output, exitCode, failed, processId } = readOutput(item.output ?? item.tools);
  if (processId !== undefined && command !== undefined) {
    take(calls.processes, processId);
    remember(calls.processes, processId, command, 8);
  }
  if (exitCode !== null) calls.processes = calls.processes.filter(([, running]) => running !== command);
  // A script that is over will get no item, and must not take that of the next one like it.
  const running = exitCode === null && (processId !== undefined || output.startsWith("aborted"));
  if (!running) calls.scripts = calls.scripts.filter(([, waiting]) => waiting !== id);
  return [
    {
      type: "tool.returned",
      call_id: id,
      output,
      exit_code: exitCode,
      is_error: running && !failed ? undefined : failed,
    },
  ];
}

/** What a script did, as its item tells it. Other items repeat a call that is in the file already. */
export function readScriptItem(calls: Calls, item: Row): RunFact[] {
  const id = asText(item.id);
  const done = id?.startsWith("exec-") ? describeItem(item) : undefined;
  if (done === undefined) return [];
  const script = take(calls.scripts, itemSignature(done.name, done.intent));
  const exit_code = asInteger(item.exit_code) ?? null;
  const is_error = item.status !== "completed";
  const returned: RunFact = { type: "tool.returned", call_id: script ?? id, output: done.output, exit_code, is_error };
  if (script === undefined) return [...callFacts({ id, name: done.name, input: done.input }, done.intent), returned];
  // The item of an interrupted command comes turns after the script's own output said so.
  if (exit_code === INTERRUPTED_EXIT_CODE) return [];
  remember(calls.answered, script, true, 16);
  return [returned];
}

interface ItemCall {
  name: string;
  input: unknown;
  intent: ToolIntent | undefined;
  output: string;
}

function describeItem(item: Row): ItemCall | undefined {
  if (item.type === "CommandExecution") {
    const input = { cmd: commandLine(item.command) };
    return { name: "exec_command", input, intent: shellIntent(input.cmd), output: contentText(item.aggregated_output) };
  }
  if (item.type === "FileChange") {
    const changes = asRow(item.changes);
    const paths = Object.entries(changes).flatMap(([path, change]) => [path, asRow(change).move_path]);
    const output = contentText([item.stdout, item.stderr]);
    return { name: "apply_patch", input: { changes }, intent: pathIntent("edit", paths), output };
  }
  if (item.type !== "McpToolCall") return undefined;
  const output = contentText(asRow(item.result).content ?? asRow(item.error).message);
  return {
    name: `mcp__${asText(item.server)}__${asText(item.tool)}`,
    input: item.arguments,
    intent: undefined,
    output,
  };
}

function itemSignature(name: string, intent: ToolIntent | undefined): string {
  return intent?.kind === "shell" ? `$ ${intent.command.slice(0, MAX_COMMAND_LENGTH)}` : name;
}
