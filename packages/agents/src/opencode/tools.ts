import type { RunFact } from "@agent-continuity/core/events/event";
import type { ToolIntent } from "@agent-continuity/core/events/run-bodies";
import { callFacts, delegateIntent, patchIntent, pathIntent, searchIntent, shellIntent } from "../tools/call.ts";
import { asInteger, asRow, asText, type Row } from "../transcript/loose-json.ts";

export function opencodeIntent(name: string, input: Row): ToolIntent | undefined {
  switch (name) {
    case "bash":
      return shellIntent(input.command);
    case "read":
      return pathIntent("read", input.filePath);
    case "edit":
    case "multiedit":
    case "write":
      return pathIntent("edit", input.filePath);
    case "patch":
    case "apply_patch":
      return patchIntent(input.patchText);
    case "grep":
    case "glob":
    case "list":
    case "codesearch":
    case "websearch":
    case "webfetch":
      return searchIntent(input.pattern ?? input.query ?? input.url ?? input.path);
    case "task":
      return delegateIntent(input.description ?? input.prompt);
    case "todowrite":
    case "todoread":
      return { kind: "plan" };
    default:
      return undefined;
  }
}

/** The facts of a `tool` part: its call, and its result if it has one yet. */
export function opencodeToolPart(part: Row): RunFact[] {
  const state = asRow(part.state);
  const input = asRow(state.input);
  const call = { id: asText(part.callID), name: asText(part.tool) ?? "unknown", input };
  const facts = callFacts(call, opencodeIntent(call.name, input), call.name === "todowrite" ? input.todos : undefined);
  if (state.status !== "completed" && state.status !== "error") return facts;
  const exit_code = asInteger(asRow(state.metadata).exit) ?? null;
  const returned: RunFact = {
    type: "tool.returned",
    call_id: call.id,
    output: asText(state.output ?? state.error) ?? "",
    exit_code,
    is_error: state.status === "error" || (exit_code ?? 0) !== 0,
  };
  return [...facts, returned];
}
