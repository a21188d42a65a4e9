// Pairs Codex's calls with their results, which reach the file by three routes: a call's own output, a later
// `write_stdin`, or in code mode an item that has an id of its own.
import type { RunFact } from "@agent-continuity/core/events/event";
import type { ToolIntent } from "@agent-continuity/core/events/run-bodies";
import { callFacts, commandLine, shellIntent, type ToolCall } from "../tools/call.ts";
import { type Result, withoutOutcome } from "../tools/result.ts";
import { answered, type Words } from "../tools/words.ts";
import { contentText } from "../transcript/content.ts";
import { digest } from "../transcript/digest.ts";
import type { Reading } from "../transcript/format.ts";
import { asId, asInteger, asRow, asRows, asText, asTexts, parseJson, type Row } from "../transcript/loose-json.ts";
import { recall, type Recent, remember, take } from "../transcript/recent.ts";
import type { RowPointer } from "../transcript/row-source.ts";
import { itemOutcome, readOutput } from "./output.ts";
import { scriptedCalls } from "./script.ts";
import { changesIntent, codexCall, codexIntent } from "./tools.ts";

const MAX_COMMAND_LENGTH = 2000;
const INTERRUPTED_EXIT_CODE = -1;

/** The call that started a command, and a digest of its line. */
interface Command {
  call: RowPointer;
  line: number;
}

export interface Calls {
  /** The command of each unanswered call. */
  commands: Recent<Command>;
  /** The command of each process that still runs. */
  processes: Recent<Command>;
  /** The calls that ask the user something. */
  questions: Recent<RowPointer>;
  /** The scripts that wait for an item, by what the item will be. */
  scripts: Recent<string>;
  /** The scripts whose item has answered for them. */
  answered: Recent<true>;
  /** The model, and not the person, is setting the goal. */
  setsGoal?: boolean | undefined;
}

type CallReading = Reading<{ calls: Calls }>;

export function noCalls(): Calls {
  return { commands: [], processes: [], questions: [], scripts: [], answered: [] };
}

export function readCall(reading: CallReading, item: Row, id: string): RunFact[] {
  const { calls } = reading.state;
  const { name, input, isScripted, plan } = callIn(item);
  if (plan !== undefined) return callFacts({ id, name, input }, undefined, plan.items);
  if (isScripted) remember(calls.scripts, itemSignature(name, codexIntent(name, input)), id, 16);
  if (name === "request_user_input") remember(calls.questions, id, reading.pointer(), 8);
  calls.setsGoal = name === "create_goal";

  const polled = name === "write_stdin" ? recall(calls.processes, asId(asRow(input).session_id)) : undefined;
  const started = polled ? callAt(reading, polled.call) : { name, input };
  const intent = codexIntent(started.name, started.input);
  if (intent?.kind === "shell") {
    remember(calls.commands, id, polled ?? { call: reading.pointer(), line: digest(intent.command) });
  }
  return polled ? callFacts({ id, name, input }, intent) : codexCall({ id, name, input });
}

/** A script of one literal call stands for that call. Of any other, only its `plan` is read. */
function callIn(item: Row): ToolCall & { isScripted?: true; plan?: { items: unknown } } {
  const name = asText(item.name) ?? (asText(item.type) ?? "").replace(/_call$/, "");
  const text = asText(item.arguments);
  const input = text === undefined ? (item.arguments ?? item.input ?? item.action) : (parseJson(text) ?? text);
  if (name !== "exec" || typeof input !== "string") return { name, input };
  const inner = scriptedCalls(input);
  const [only] = inner;
  if (inner.length === 1 && only?.input !== undefined) return { ...only, isScripted: true };
  return { name, input, plan: { items: asRow(inner.findLast((call) => call.name === "update_plan")?.input).plan } };
}

function callAt(reading: CallReading, pointer: RowPointer): ToolCall {
  return callIn(asRow(reading.rowAt(pointer).payload));
}

export function readCallOutput(calls: Calls, item: Row, id: string): RunFact[] {
  const command = take(calls.commands, id);
  calls.setsGoal = undefined;
  if (take(calls.answered, id)) return [];
  const { output, exitCode, failed, processId, noOutcome } = readOutput(item.output ?? item.tools);
  if (processId !== undefined && command !== undefined) {
    take(calls.processes, processId);
    remember(calls.processes, processId, command, 8);
  }
  if (exitCode !== null) calls.processes = calls.processes.filter(([, { line }]) => line !== command?.line);
  // A script that is over will get no item, and must not take that of the next one like it.
  const running = exitCode === null && (processId !== undefined || output.startsWith("aborted"));
  if (!running) calls.scripts = calls.scripts.filter(([, waiting]) => waiting !== id);
  // Only an exit code says that a command passed.
  const is_error = command && exitCode === null && !failed ? undefined : failed;
  return [withoutOutcome({ type: "tool.returned", call_id: id, output, exit_code: exitCode, is_error }, noOutcome)];
}

/** The person's answers, if this is the output of a call that asked for some. */
export function answersIn(reading: CallReading, item: Row, id: string): Words[] {
  const asked = take(reading.state.calls.questions, id);
  if (!asked) return [];
  const questions = asRows(asRow(callAt(reading, asked).input).questions);
  const answers = asRow(asRow(parseJson(readOutput(item.output).output)).answers);
  return questions.flatMap(({ id: name, question }) => {
    const given = answers[asText(name) ?? ""];
    const choices = asTexts([asRow(given).answers ?? given].flat());
    return answered(
      question,
      choices.map((choice) => choice.replace(/^user_note: /, "")),
    );
  });
}

/** What a script did, as its item tells it. Other items repeat a call that is in the file already. */
export function readScriptItem(calls: Calls, item: Row): RunFact[] {
  const id = asText(item.id);
  const done = id?.startsWith("exec-") ? describeItem(item) : undefined;
  if (done === undefined) return [];
  const script = take(calls.scripts, itemSignature(done.name, done.intent));
  const exit_code = asInteger(item.exit_code) ?? null;
  const is_error = item.status !== "completed";
  const result: Result = { type: "tool.returned", call_id: script ?? id, output: done.output, exit_code, is_error };
  const returned = withoutOutcome(result, itemOutcome(item));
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
    const output = contentText([item.stdout, item.stderr]);
    return { name: "apply_patch", input: { changes }, intent: changesIntent(changes), output };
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
  return intent?.kind === "shell" ? `$ ${digest(intent.command.slice(0, MAX_COMMAND_LENGTH))}` : name;
}
