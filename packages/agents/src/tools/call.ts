import { shellWord } from "@agent-continuity/core/text/shell-word";
import type { RunFact } from "@agent-continuity/core/events/event";
import { patchEdits } from "@agent-continuity/core/events/patch";
import type { FileEdit, PlanItem, ToolIntent } from "@agent-continuity/core/events/run-bodies";
import { asId, asRows, asText, asTexts, type Row } from "../transcript/loose-json.ts";

export interface ToolCall {
  id?: string | undefined;
  name: string;
  input: unknown;
}

/** The `tool.called` of a call, followed by a `plan.updated` if the call sets the whole plan. */
export function callFacts({ id, name, input }: ToolCall, intent: ToolIntent | undefined, plan?: unknown): RunFact[] {
  const called: RunFact = { type: "tool.called", call_id: id, name, input: input ?? {}, intent };
  return Array.isArray(plan) ? [called, wholePlan(plan)] : [called];
}

export function wholePlan(items: unknown): RunFact<"plan.updated"> {
  return { type: "plan.updated", mode: "replace", items: asRows(items).flatMap(planItem) };
}

function planItem(item: Row): PlanItem[] {
  const text = asText(item.content ?? item.step ?? item.description ?? item.text ?? item.title);
  return text === undefined ? [] : [{ id: asId(item.id), text, status: planStatus(item.status) ?? "pending" }];
}

const PLAN_STATUSES = new Map<string, PlanItem["status"]>([
  ["pending", "pending"],
  ["todo", "pending"],
  ["blocked", "pending"],
  ["inprogress", "in_progress"],
  ["completed", "completed"],
  ["done", "completed"],
  ["cancelled", "cancelled"],
  ["canceled", "cancelled"],
  ["deleted", "cancelled"],
]);

export function planStatus(status: unknown): PlanItem["status"] {
  return PLAN_STATUSES.get((asText(status) ?? "").toLowerCase().replace(/[-_ ]/g, ""));
}

export function shellIntent(command: unknown): ToolIntent | undefined {
  const line = commandLine(command);
  return line === undefined ? undefined : { kind: "shell", command: line };
}

export function pathIntent(kind: "read" | "edit", pathOrPaths: unknown): ToolIntent | undefined {
  const paths = asTexts([pathOrPaths].flat());
  return paths.length > 0 ? { kind, paths } : undefined;
}

/** An edit of one file. A change with no `before` writes the whole of it. */
export function editIntent(file: unknown, changes: { before?: unknown; after: unknown }[]): ToolIntent | undefined {
  const path = asText(file);
  if (path === undefined) return undefined;
  const edits = changes.flatMap(({ before, after }): FileEdit[] =>
    typeof after === "string" ? [{ path, before: asText(before), after }] : [],
  );
  return { kind: "edit", paths: [path], edits };
}

export function searchIntent(query: unknown): ToolIntent | undefined {
  return typeof query === "string" ? { kind: "search", query } : undefined;
}

export function delegateIntent(task: unknown): ToolIntent {
  return { kind: "delegate", task: asText(task) ?? "" };
}

const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

/** For the patch format of `apply_patch`, which several agents share. */
export function patchIntent(given: unknown): ToolIntent | undefined {
  const patch = asText(given) ?? "";
  const paths = asTexts([...new Set(Array.from(patch.matchAll(PATCHED_FILE), (match) => match[1]?.trim()))]);
  return paths.length > 0 ? { kind: "edit", paths, edits: patchEdits(patch) } : undefined;
}

/** A command as a person would type it. From `bash -lc SCRIPT`, that is the script. */
export function commandLine(command: unknown): string | undefined {
  if (!Array.isArray(command)) return asText(command);
  const [, flag, script, ...rest] = asTexts(command);
  if (flag !== undefined && /^-(?:l?c|Command)$/.test(flag) && rest.length === 0) return script;
  return asText(asTexts(command).map(shellWord).join(" "));
}
