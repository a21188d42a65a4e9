import path from "node:path";
import { approved } from "../tools/words.ts";
import { contentText } from "../transcript/content.ts";
import type { Reading } from "../transcript/format.ts";
import { asRow, asRows, asText, type Row } from "../transcript/loose-json.ts";
import { recall, type Recent, remember, take } from "../transcript/recent.ts";
import type { RowPointer } from "../transcript/row-source.ts";
import { isoTime } from "../transcript/time.ts";
import type { Part } from "./prompt.ts";
import { geminiResult } from "./result.ts";
import { geminiCall } from "./tools.ts";

const SETTLED_CALL = /^(?:success|error|cancelled)$/;

/** An approval only names its plan's file. For each recent Markdown file: the row that last wrote it. */
type PlanReading = Reading<{ drafts: Recent<RowPointer> }>;

/** The facts of one of a message's `toolCalls`. */
export function callParts(given: Row, index: number, reading: PlanReading): Part[] {
  const call = { id: asText(given.id), name: asText(given.name) ?? "unknown", input: given.args };
  const prefix = call.id ?? index;
  const parts = geminiCall(call).map((fact): Part => [`${prefix}:${fact.type}`, fact]);
  if (!SETTLED_CALL.test(asText(given.status) ?? "")) return parts;
  const text = resultText(given);
  const at = isoTime(given.timestamp);
  for (const [count, fact] of geminiResult(call, {
    text,
    status: given.status,
    display: given.resultDisplay,
  }).entries()) {
    parts.push([`${prefix}:${fact.type === "message.user" ? `words:${count}` : fact.type}`, fact, at]);
  }
  noteDraft(given, reading);
  const plan =
    call.name === "exit_plan_mode" ? /approved implementation plan is stored at: (.+)/.exec(text)?.[1] : undefined;
  return plan === undefined ? parts : [...parts, ...approvedPlan(plan, `${prefix}:plan`, at, reading)];
}

function resultText(call: Row): string {
  const responses = asRows(call.result).map((part) => asRow(asRow(part.functionResponse).response));
  return (
    contentText(responses.map(({ output, error }) => output ?? error)) ||
    contentText(call.result) ||
    contentText(call.resultDisplay)
  );
}

function noteDraft(call: Row, reading: PlanReading): void {
  const draft = draftIn(call);
  if (!draft) return;
  const name = reading.fingerprint(draft.name);
  take(reading.state.drafts, name);
  remember(reading.state.drafts, name, reading.pointer(), 4);
}

function draftIn({ status, args, resultDisplay }: Row): { name: string; text: string } | undefined {
  const name = path.win32.basename(asText(asRow(args).file_path) ?? "");
  const text = asText(asRow(resultDisplay).newContent ?? asRow(args).content);
  return status === "success" && name.endsWith(".md") && text !== undefined ? { name, text } : undefined;
}

/** The plan has the time at which it was written. Without its text, the approval still says where it is. */
function approvedPlan(file: string, part: string, at: string | undefined, reading: PlanReading): Part[] {
  const name = path.win32.basename(file.trim());
  const pointer = recall(reading.state.drafts, reading.fingerprint(name));
  const message = pointer ? reading.rowAt(pointer) : {};
  const draft = asRows(message.toolCalls)
    .map(draftIn)
    .findLast((each) => each?.name === name);
  return approved(draft?.text ?? `The plan at ${file}`).map((fact) => [
    part,
    fact,
    draft ? isoTime(message.timestamp) : at,
  ]);
}
