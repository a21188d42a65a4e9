import type { RunFact } from "@agent-continuity/core/events/event";
import type { ToolIntent } from "@agent-continuity/core/events/run-bodies";
import { callFacts, delegateIntent, editIntent, pathIntent, searchIntent, shellIntent } from "../tools/call.ts";
import { reasonIn, type Result, withoutOutcome } from "../tools/result.ts";
import { contentText } from "../transcript/content.ts";
import { asRow, asRows, asText, type Row } from "../transcript/loose-json.ts";

const SHELL = /^(?:bash|powershell)$/;
/** These are looked for in a failure's last line, which pi writes itself. */
const UNFINISHED = {
  refused: /^Tool execution was blocked/,
  timed_out: /^Command timed out after/,
  cancelled: /^(?:(?:Command|Operation) aborted|Skipped due to queued user message)/,
};

export function piCall({ id, name: given, arguments: input }: Row): RunFact[] {
  const name = asText(given) ?? "unknown";
  return callFacts({ id: asText(id), name, input }, intentOf(name, asRow(input)));
}

function intentOf(name: string, input: Row): ToolIntent | undefined {
  if (SHELL.test(name)) return shellIntent(input.command);
  switch (name) {
    case "read":
      return pathIntent("read", input.path);
    case "write":
      return editIntent(input.path, [{ after: input.content }]);
    case "edit": {
      // Older versions took one change a call.
      const changes = [input, ...asRows(input.edits)].filter(({ oldText }) => asText(oldText));
      return editIntent(
        input.path,
        changes.map(({ oldText, newText }) => ({ before: oldText, after: newText })),
      );
    }
    case "grep":
    case "find":
    case "ls":
      return searchIntent(input.pattern ?? input.path ?? ".");
    // The name that extensions give to their subagents' tool.
    case "subagent":
      return delegateIntent(input.task);
    default:
      return undefined;
  }
}

export function piResult({ toolCallId, toolName, content, isError }: Row): Result {
  const output = contentText(content);
  const is_error = isError === true;
  const result: Result = { type: "tool.returned", call_id: asText(toolCallId), output, exit_code: null, is_error };
  const isCommand = SHELL.test(asText(toolName) ?? "");
  if (!is_error) return isCommand ? { ...result, exit_code: 0 } : result;

  const lastLineAt = output.lastIndexOf("\n") + 1;
  const lastLine = output.slice(lastLineAt);
  const code = isCommand ? /^Command exited with code (-?\d{1,10})$/.exec(lastLine)?.[1] : undefined;
  if (code === undefined) return withoutOutcome(result, reasonIn(lastLine, UNFINISHED));
  return { ...result, output: output.slice(0, lastLineAt).trimEnd(), exit_code: Number(code) };
}
