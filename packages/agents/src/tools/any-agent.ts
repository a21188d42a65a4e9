import { intentOf } from "@agent-continuity/core/events/intent";
import type { ToolIntent } from "@agent-continuity/core/events/run-bodies";
import { claudeIntent } from "../claude/tools.ts";
import { codexIntent } from "../codex/tools.ts";
import { geminiIntent } from "../gemini/tools.ts";
import { opencodeIntent } from "../opencode/tools.ts";
import type { ChainedRecord } from "../transcript/chain.ts";
import { asRow, asText, parseJson, type Row } from "../transcript/loose-json.ts";
import { pathIntent, shellIntent, type ToolCall, wholePlan } from "./call.ts";

/** A call in a format that any agent may have written. Its arguments may be JSON inside a string. */
export function anyAgentCall({ id, name, input: given }: ToolCall): ChainedRecord[] {
  const input = (typeof given === "string" ? parseJson(given) : undefined) ?? given ?? {};
  const called = { type: "tool.called", call_id: id, name, input } as const;
  const named = intentByName(name, input);
  const intent = intentOf({ ...called, intent: named }) ?? undefined;
  const hashed = { ...called, intent: named?.kind === "edit" ? { ...named, edits: undefined } : named };
  const plan = named?.kind === "plan" ? (asRow(input).todos ?? asRow(input).plan) : undefined;
  return [{ fact: { ...called, intent }, hashed }, ...(Array.isArray(plan) ? [{ fact: wholePlan(plan) }] : [])];
}

/** Keys hash this, so a further agent is not added here: `intentOf` knows its tools by their shape. */
function intentByName(name: string, given: unknown): ToolIntent | undefined {
  const input = asRow(given);
  const known = claudeIntent(name, input) ?? codexIntent(name, given) ?? opencodeIntent(name, input);
  return known ?? geminiIntent(name, input) ?? harnessIntent(name, input);
}

/** The editors and terminals of evaluation harnesses, such as OpenHands and Terminus. */
function harnessIntent(name: string, input: Row): ToolIntent | undefined {
  const file = input.path ?? input.file_path;
  if (/edit|write/i.test(name)) return pathIntent(input.command === "view" ? "read" : "edit", file);
  if (/read|view/i.test(name)) return pathIntent("read", file);
  return /bash|shell|terminal/i.test(name) ? shellIntent(input.command ?? asText(input.keystrokes)?.trim()) : undefined;
}
