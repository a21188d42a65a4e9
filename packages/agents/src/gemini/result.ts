import type { RunFact } from "@agent-continuity/core/events/event";
import { patchEdits } from "@agent-continuity/core/events/patch";
import type { PlanItem } from "@agent-continuity/core/events/run-bodies";
import { planStatus, type ToolCall } from "../tools/call.ts";
import { reasonIn, type Result, withoutOutcome } from "../tools/result.ts";
import { answered, said, type Words } from "../tools/words.ts";
import { asId, asRow, asRows, asText, parseJson } from "../transcript/loose-json.ts";

const TRAILER_LINE = /^(?:Exit Code: |Signal: |Background PIDs: |Process Group PGID: |Error: \(none\)$)/;
/** A command that ended has its output after `Output:`, so it cannot pass for one of these. */
const UNFINISHED_COMMAND = {
  timed_out: /^Command was automatically cancelled/,
  cancelled: /^Command (?:was )?cancelled by user/,
  background: /^Command (?:moved to|is running in) background/,
};
const NOT_RUN = {
  refused:
    /^(?:\[Operation Cancelled\] Reason: User (?:denied|did not allow)|Tool execution (?:for "[^"]*" )?denied by policy|Tool execution blocked: )/,
  cancelled: /^\[Operation Cancelled\]/,
};
const DECLINED: Record<string, RegExp> = {
  exit_plan_mode: /^(?:Plan rejected|User cancelled)/,
  ask_user: /^User dismissed/,
};

export interface Settled {
  /** What the model was told. */
  text: string;
  /** `success`, `error` or `cancelled`. A command that failed counts as a success. */
  status: unknown;
  /** What the user was shown. */
  display?: unknown;
}

/** The result of a call, followed by what it changed in the plan and what the person said in it. */
export function geminiResult(call: ToolCall, { text: wrapped, status, display }: Settled): RunFact[] {
  const text = /^<untrusted_context>\n(.*)\n<\/untrusted_context>$/s.exec(wrapped)?.[1] ?? wrapped;
  const failed = status !== "success";
  const plain: Result = { type: "tool.returned", call_id: call.id, output: text, exit_code: null, is_error: failed };
  const result =
    call.name === "run_shell_command" ? commandResult(plain) : { ...plain, edits: overwritten(call, display) };
  const notRun = failed ? reasonIn(text, NOT_RUN) : undefined;
  const declined = Object.hasOwn(DECLINED, call.name) && DECLINED[call.name]?.test(text) ? "refused" : undefined;
  const reason = declined ?? notRun ?? (status === "cancelled" ? "cancelled" : undefined);
  return [withoutOutcome(result, reason), ...(failed ? [] : trackerChange(call, text)), ...wordsIn(call, text)];
}

/** The exit code is only in the text that follows the output. */
function commandResult(result: Result): Result {
  const lines = result.output.split("\n");
  const trailer = lines.splice(lines.findLastIndex((line) => !TRAILER_LINE.test(line)) + 1).join("\n");
  const stated = /^Exit Code: (-?\d{1,10})$/m.exec(trailer)?.[1];
  const died = result.is_error || /^(?:Exit Code: \(none\)|Signal: (?!\(none\)|0))/m.test(trailer);
  const unstated = died ? null : 0;
  const exit_code = stated === undefined ? unstated : Number(stated);
  const output = lines.join("\n").replace(/^(?:Command: .*?\nDirectory: [^\n]*\n)?Output: /s, "");
  const ended = { ...result, output, exit_code, is_error: died || exit_code !== 0 };
  return withoutOutcome(ended, reasonIn(result.output, UNFINISHED_COMMAND));
}

function overwritten({ name, input }: ToolCall, display: unknown): Result["edits"] {
  const { fileDiff, originalContent } = asRow(display);
  const [path, patch] = [asText(asRow(input).file_path), asText(fileDiff)];
  return name === "write_file" && originalContent && path && patch ? patchEdits(patch, path) : undefined;
}

/** A task's id is only in its result. */
function trackerChange({ name, input }: ToolCall, text: string): RunFact[] {
  const { id, title, status } = asRow(input);
  const created = name === "tracker_create_task" ? /^Created task ([^\s:]+): (.+)/s.exec(text) : null;
  const merged = (item: PlanItem): RunFact[] => [{ type: "plan.updated", mode: "merge", items: [item] }];
  if (created) return merged({ id: created[1], text: created[2], status: "pending" });
  if (name !== "tracker_update_task" || (title ?? status) === undefined) return [];
  const common = status === "open" ? "pending" : status;
  return merged({ id: asId(id), text: asText(title), status: status === "closed" ? "completed" : planStatus(common) });
}

function wordsIn({ name, input }: ToolCall, text: string): Words[] {
  if (name === "exit_plan_mode") {
    return said("refusal", /^Plan rejected\. User feedback: (.*?)(?:\nThe plan is stored at: |$)/s.exec(text)?.[1]);
  }
  if (name !== "ask_user") return [];
  const questions = asRows(asRow(input).questions);
  const answers = Object.entries(asRow(asRow(parseJson(text)).answers));
  return answers.flatMap(([index, answer]) => answered(questions[Number(index)]?.question, answer));
}
