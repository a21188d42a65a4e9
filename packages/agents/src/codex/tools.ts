import type { RunFact } from "@agent-continuity/core/events/event";
import { patchEdits } from "@agent-continuity/core/events/patch";
import type { ToolIntent } from "@agent-continuity/core/events/run-bodies";
import {
  callFacts,
  commandLine,
  delegateIntent,
  patchIntent,
  pathIntent,
  searchIntent,
  shellIntent,
  type ToolCall,
} from "../tools/call.ts";
import { asRow, asText, asTexts, type Row } from "../transcript/loose-json.ts";

export function codexIntent(name: string, given: unknown): ToolIntent | undefined {
  const input = asRow(given);
  switch (name) {
    case "exec_command":
    case "shell":
    case "shell_command":
    case "local_shell":
    case "container.exec":
      return commandIntent(input.cmd ?? input.command);
    case "apply_patch":
      return patchIntent(input.input ?? input.patch ?? input.command ?? given);
    case "read_file":
    case "view_image":
      return pathIntent("read", input.file_path ?? input.path);
    case "grep_files":
    case "web_search":
      return searchIntent(input.pattern ?? input.query ?? input.url);
    case "spawn_agent":
      return delegateIntent(input.message ?? input.task_name);
    case "update_plan":
      return { kind: "plan" };
    default:
      return undefined;
  }
}

/** Models also apply patches through the shell. */
function commandIntent(command: unknown): ToolIntent | undefined {
  const line = commandLine(command) ?? "";
  const patch = /^(?:cd [^\n&]+&& )?apply_?patch\b/.test(line) ? patchIntent(line) : undefined;
  return patch ?? shellIntent(line);
}

/** For the `changes` of a `FileChange` item. */
export function changesIntent(changes: Row): ToolIntent | undefined {
  const files = Object.entries(changes).map(([path, change]) => ({ path, change: asRow(change) }));
  const paths = asTexts(files.flatMap(({ path, change }) => [path, change.move_path]));
  const edits = files.flatMap(({ path, change }) => {
    if (change.type === "update")
      return patchEdits(asText(change.unified_diff) ?? "", asText(change.move_path) ?? path);
    return { path, after: change.type === "add" ? (asText(change.content) ?? "") : "" };
  });
  return paths.length > 0 ? { kind: "edit", paths, edits } : undefined;
}

export function codexCall(call: ToolCall): RunFact[] {
  const plan = call.name === "update_plan" ? asRow(call.input).plan : undefined;
  return callFacts(call, codexIntent(call.name, call.input), plan);
}
