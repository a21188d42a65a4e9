import type { ToolIntent } from "@agent-continuity/core/events/run-bodies";
import {
  delegateIntent,
  editIntent,
  patchIntent,
  pathIntent,
  searchIntent,
  shellIntent,
  type ToolCall,
} from "../tools/call.ts";
import { asRow, asRows, asText, type Row } from "../transcript/loose-json.ts";

/** Plan mode writes this, in the conversation's own folder. It is no file of the project. */
const PLAN_FILE = /[/\\]session-state[/\\][\w-]+[/\\]plan\.md$/;

/** The calls that an `assistant.message` asks for. */
export function callsIn(message: Row): ToolCall[] {
  return asRows(message.toolRequests).map(({ toolCallId, name, arguments: input }) => {
    return { id: asText(toolCallId), name: asText(name) ?? "unknown", input };
  });
}

export function copilotIntent({ name, input: given }: ToolCall): ToolIntent | undefined {
  const input = asRow(given);
  switch (name) {
    case "bash":
    case "powershell":
      return shellIntent(input.command);
    case "view":
      return pathIntent("read", input.path);
    case "create":
    case "edit":
      if (PLAN_FILE.test(asText(input.path) ?? "")) return { kind: "plan" };
      return editIntent(input.path, [{ before: input.old_str, after: input.new_str ?? input.file_text }]);
    case "apply_patch":
      return patchIntent(input.input ?? input.patch ?? given);
    case "grep":
    case "rg":
    case "glob":
    case "web_search":
      return searchIntent(input.pattern ?? input.query);
    case "task":
      return delegateIntent(input.prompt);
    case "sql":
      return /\btodo(?:s|_deps)\b/i.test(asText(input.query) ?? "") ? { kind: "plan" } : undefined;
    case "exit_plan_mode":
      return { kind: "plan" };
    default:
      return undefined;
  }
}
