import type { RunFact } from "@agent-continuity/core/events/event";
import { patchEdits } from "@agent-continuity/core/events/patch";
import type { FileEdit } from "@agent-continuity/core/events/run-bodies";
import { type NoOutcome, reasonIn, type Result, withoutOutcome } from "../tools/result.ts";
import { answered, approved, said, type Words } from "../tools/words.ts";
import { contentText, taggedText, withoutElements } from "../transcript/content.ts";
import { asInteger, asRow, asRows, asText, asTexts, type Row } from "../transcript/loose-json.ts";

const SHELL_TOOL = /^(?:Bash|PowerShell)$/;
/** Each is tied to the place where the harness writes it, since a command may print the same words. */
const NOT_RUN = {
  refused:
    /^(?:The user doesn't want to (?:proceed|take this action)|Permission (?:for this [\w ]{1,20}|to use .{1,2000}) (?:was|has been) denied|Claude requested permissions to )/s,
  timed_out: /^(?:Exit code \d+\n)?Command timed out after |\nCommand timed out after [\w .]+$/,
  cancelled:
    /^(?:Exit code \d+\n)?(?:\[Request interrupted by user|\[Tool call (?:interrupted|skipped|stopped|did not complete)|Sibling tool call errored|Cancelled: parallel tool call|Interrupted by user)|<error>Command was aborted before completion<\/error>$/,
};
/** A hook of the user's blocked it, or it needed leave and no one was there to ask. */
const BLOCKED =
  /^(?:PreToolUse:\S+ hook (?:blocking )?error|Hook PreToolUse:\S+ denied|\w+ operation blocked by hook|This (?:Bash )?command (?:requires approval|contains multiple operations)|[^\n]{1,300} was blocked\. For security, Claude Code )/;
const STILL_RUNNING = {
  timed_out: /^Command did not complete within /,
  background: /^Command (?:running in background|was (?:manually backgrounded|moved to the background))/,
};
const MAX_ANSWERS_LENGTH = 50_000;
const ANSWERS = /^(?:User has answered your questions|Your questions have been answered): /;

/** The facts of a `tool_result` block. `name` is that of the tool that was called, and `row` holds the block. */
export function claudeResult(block: Row, name: string | undefined, row: Row = {}): RunFact[] {
  const text = resultText(block);
  const failed = block.is_error === true;
  const stated = failed ? /^(?:Error: )?Exit code (-?\d{1,10})\n?/.exec(text) : null;
  const unstated = SHELL_TOOL.test(name ?? "") && !failed ? 0 : null;
  const returned: Result = {
    type: "tool.returned",
    call_id: asText(block.tool_use_id),
    output: text,
    exit_code: stated ? Number(stated[1]) : unstated,
    is_error: failed,
    edits: overwritten(detailsOf(row)),
  };
  const result = withoutOutcome(returned, noOutcome(block, name, row));
  // A task's id is only in its result.
  const created = name === "TaskCreate" ? /^Task #(\S+) created successfully: (.+)/s.exec(text) : null;
  if (!created) return [result];
  return [
    result,
    { type: "plan.updated", mode: "merge", items: [{ id: created[1], text: created[2], status: "pending" }] },
  ];
}

/** What the person said inside a result: at a permission prompt, to a question, or by approving a plan. */
export function wordsInResult(block: Row, name: string | undefined, row: Row = {}): RunFact[] {
  const text = resultText(block);
  const details = detailsOf(row);
  if (block.is_error === true) return NOT_RUN.refused.test(text) ? said("refusal", refusalWords(text)) : [];
  if (name === "AskUserQuestion") return answersIn(text, details);
  if (name !== "ExitPlanMode" || !text.startsWith("User has approved")) return [];
  return approved(details.plan ?? /^## Approved Plan[^\n]*\n(.*)/ms.exec(text)?.[1]);
}

/** How a command that went to the background ended, from the notice that the model gets of it. */
export function backgroundResult(content: unknown): Result[] {
  const notice = contentText(content);
  if (!notice.trimStart().startsWith("<task-notification>")) return [];
  return summarisedResult(taggedText(notice, "tool-use-id"), taggedText(notice, "summary"));
}

export function summarisedResult(call_id: string | undefined, output = ""): Result[] {
  const stated = /^Background command .*exit code (-?\d{1,10})\)?$/s.exec(output)?.[1];
  if (call_id === undefined || stated === undefined) return [];
  return [{ type: "tool.returned", call_id, output, exit_code: Number(stated), is_error: stated !== "0" }];
}

/** Transcripts and the stream name it differently. */
function detailsOf(row: Row): Row {
  return asRow(row.toolUseResult ?? row.tool_use_result);
}

function resultText(block: Row): string {
  const text = withoutElements(contentText(block.content), (tag) => tag === "system-reminder");
  return (block.is_error === true ? taggedText(text, "tool_use_error") : undefined) ?? text;
}

export function noOutcome(block: Row, name: string | undefined, row: Row): NoOutcome | undefined {
  const details = detailsOf(row);
  const text = resultText(block).replace(/^Error: /, "");
  if (details.timedOutAfterMs) return "timed_out";
  if (details.backgroundTaskId || details.status === "async_launched") return "background";
  const worded = block.is_error === true ? reasonIn(text, NOT_RUN) : undefined;
  if (worded === "timed_out") return worded;
  if (details.interrupted === true || row.toolCallEnded === "stopped_during_run") return "cancelled";
  if (block.is_error !== true) return SHELL_TOOL.test(name ?? "") ? reasonIn(text, STILL_RUNNING) : undefined;
  if (worded !== undefined) return worded;
  if (asText(row.toolDenialKind) === undefined) return neverStarted(block, name, text);
  return row.toolDenialKind === "interrupted" || row.toolDenialKind === "cancelled" ? "cancelled" : "refused";
}

function neverStarted(block: Row, name: string | undefined, text: string): NoOutcome | undefined {
  if (BLOCKED.test(text)) return "refused";
  // What a shell itself prints is never in this tag.
  return SHELL_TOOL.test(name ?? "") && contentText(block.content).startsWith("<tool_use_error>")
    ? "cancelled"
    : undefined;
}

function refusalWords(text: string): string | undefined {
  const words = /(?:the user said|reason for the rejection):\s(.*)/is.exec(text)?.[1]?.trim();
  // The harness speaks for a user who would rather talk a question over, and adds a note about its memory.
  if (words?.startsWith("The user wants to clarify")) return undefined;
  return words?.replace(/\n\nNote: The user's next message .*/s, "");
}

function answersIn(text: string, details: Row): Words[] {
  const pairs = ANSWERS.test(text)
    ? text.slice(0, MAX_ANSWERS_LENGTH).matchAll(/"([^\n]{1,2000}?)"="(.{0,20000}?)"(?=, "|\. |\.?$)/gs)
    : [];
  const answers =
    details.answers ?? Object.fromEntries(Array.from(pairs, ([, question, answer]) => [question, answer]));
  return Object.entries(asRow(answers)).flatMap(([question, answer]) => {
    const { notes } = asRow(asRow(details.annotations)[question]);
    return answered(question, [answer, notes].flat());
  });
}

function overwritten({ type, filePath, structuredPatch }: Row): FileEdit[] | undefined {
  const path = asText(filePath);
  if (type !== "update" || path === undefined) return undefined;
  const lines = asRows(structuredPatch).flatMap((hunk) => [
    `@@ -0 +${asInteger(hunk.newStart)} @@`,
    ...asTexts(hunk.lines),
  ]);
  return lines.length > 0 ? patchEdits(lines.join("\n"), path) : undefined;
}
