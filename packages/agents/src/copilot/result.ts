import type { RunFact } from "@agent-continuity/core/events/event";
import type { ToolCall } from "../tools/call.ts";
import { type Result, withoutOutcome } from "../tools/result.ts";
import { answered, said, type Words } from "../tools/words.ts";
import { asInteger, asRow, asText, type Row } from "../transcript/loose-json.ts";
import { type Recent, remember, take } from "../transcript/recent.ts";

/** Copilot CLI adds these as the last line of a command's output. */
const EXITED = /(?:^|\n)<(?:shellId: [^\n]{1,200} completed|exited) with exit code (-?\d{1,10})>\s*$/;
const LEFT_RUNNING = /(?:^|\n)<command (?:started in [a-z ]+ )?with (?:shell|session)Id: ([^\s>]{1,200})[^\n]*>\s*$/;
const REFUSED = new Set<unknown>(["denied", "rejected"]);

/** For each shell that was left running, the call that started it. */
export type Shells = Recent<string>;

/** The text that the model was given for a `tool.execution_complete`. */
export function resultText({ result, error }: Row): string {
  return asText(asRow(result).content) ?? asText(asRow(error).message) ?? "";
}

export function exitCodeOf(completion: Row): number | null {
  const printed = EXITED.exec(resultText(completion))?.[1];
  return asInteger(asRow(completion.shellExecution).exitCode) ?? (printed === undefined ? null : Number(printed));
}

/** The result of a call, followed by what the person said in it. */
export function copilotResult(call: ToolCall, completion: Row, shells: Shells): RunFact[] {
  const output = resultText(completion);
  const is_error = completion.success === false;
  const plain: Result = { type: "tool.returned", call_id: call.id, output, exit_code: null, is_error };
  if (REFUSED.has(asRow(completion.error).code)) {
    return [withoutOutcome(plain, "refused"), ...said("refusal", /User feedback: (.*)/s.exec(output)?.[1])];
  }
  if (call.name === "exit_plan_mode" && output.startsWith("Plan not approved"))
    return [withoutOutcome(plain, "refused")];
  if (/^(?:read_)?(?:bash|powershell)$/.test(call.name)) return commandResults(call, plain, completion, shells);
  return [plain, ...answerIn(call, output)];
}

/** A command that failed counts as a success, so its exit code decides. */
function commandResults({ id, name, input }: ToolCall, plain: Result, completion: Row, shells: Shells): Result[] {
  const exit_code = exitCodeOf(completion);
  const ended = { ...plain, output: plain.output.replace(EXITED, ""), exit_code, is_error: exit_code !== 0 };
  if (name.startsWith("read_")) {
    const starter = exit_code === null ? undefined : take(shells, asText(asRow(input).shellId));
    // The outcome belongs to the call that has the command.
    return starter === undefined
      ? [plain]
      : [
          { ...plain, output: "" },
          { ...ended, call_id: starter },
        ];
  }
  if (exit_code !== null) return [ended];
  const shell = LEFT_RUNNING.exec(plain.output)?.[1];
  if (shell === undefined) return [{ ...plain, is_error: plain.is_error || undefined }];
  if (id !== undefined) remember(shells, shell, id);
  return [withoutOutcome(plain, "background")];
}

function answerIn({ name, input }: ToolCall, output: string): Words[] {
  const { message, question } = asRow(input);
  const answer = name === "ask_user" ? /^User (?:responded|selected):(.*)/s.exec(output)?.[1] : undefined;
  return answered(message ?? question, answer);
}
