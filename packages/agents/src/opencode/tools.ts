import type { RunFact } from "@agent-continuity/core/events/event";
import { patchEdits } from "@agent-continuity/core/events/patch";
import type { ToolIntent } from "@agent-continuity/core/events/run-bodies";
import {
  callFacts,
  delegateIntent,
  editIntent,
  patchIntent,
  pathIntent,
  searchIntent,
  shellIntent,
} from "../tools/call.ts";
import { type NoOutcome, reasonIn, type Result, withoutOutcome } from "../tools/result.ts";
import { answered, said, type Words } from "../tools/words.ts";
import { asInteger, asList, asRow, asRows, asText, type Row } from "../transcript/loose-json.ts";

const NOT_RUN = {
  refused: /^(?:Error: )?The user (?:rejected permission|has specified a rule|dismissed this question)/,
  cancelled: /^(?:Error: )?(?:Tool execution (?:aborted|was interrupted)|Cancelled$|The operation was aborted)/,
};
const UNFINISHED_COMMAND = {
  timed_out: /terminated command after exceeding timeout|\(Command timed out after /,
  cancelled: /User aborted the command|\(Command was aborted\)/,
};

export function opencodeIntent(name: string, input: Row): ToolIntent | undefined {
  switch (name) {
    case "bash":
      return shellIntent(input.command);
    case "read":
      return pathIntent("read", input.filePath);
    case "edit":
    case "multiedit":
    case "write":
      return editIntent(
        input.filePath,
        asRows(input.edits ?? [input]).map((edit) => ({
          before: edit.oldString,
          after: edit.newString ?? edit.content,
        })),
      );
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

/** The facts of a `tool` part: its call, and if it has one yet its result, and what the person said in that. */
export function opencodeToolPart(part: Row): RunFact[] {
  const state = asRow(part.state);
  const input = asRow(state.input);
  const call = { id: asText(part.callID), name: asText(part.tool) ?? "unknown", input };
  const facts = callFacts(call, opencodeIntent(call.name, input), call.name === "todowrite" ? input.todos : undefined);
  if (state.status !== "completed" && state.status !== "error") return facts;
  return [...facts, resultOf(call.id, call.name, state), ...wordsIn(call.name, state)];
}

function resultOf(call_id: string | undefined, name: string, state: Row): Result {
  const metadata = asRow(state.metadata);
  const output = asText(state.output ?? state.error) ?? "";
  const exit_code = asInteger(metadata.exit) ?? null;
  const failed = state.status === "error" || (exit_code ?? 0) !== 0;
  // Only an exit code says that a command passed.
  const is_error = name === "bash" && exit_code === null && !failed ? undefined : failed;
  const patch = name === "write" && metadata.exists !== false ? asText(metadata.diff) : undefined;
  const edits = patch === undefined ? undefined : patchEdits(patch, asText(asRow(state.input).filePath));
  return withoutOutcome(
    { type: "tool.returned", call_id, output, exit_code, is_error, edits },
    noOutcome(name, state, output),
  );
}

function noOutcome(name: string, state: Row, output: string): NoOutcome | undefined {
  const { exit, interrupted, background, timeout } = asRow(state.metadata);
  if (interrupted === true) return "cancelled";
  if (state.status === "error") return reasonIn(output, NOT_RUN);
  if (background === true) return "background";
  if (name !== "bash" || typeof exit === "number") return undefined;
  if (timeout === true) return "timed_out";
  return reasonIn(output.slice(-1000), UNFINISHED_COMMAND) ?? (exit === null ? "cancelled" : undefined);
}

function wordsIn(name: string, state: Row): Words[] {
  const error = asText(state.error) ?? "";
  if (NOT_RUN.refused.test(error))
    return said("refusal", /^[^\n]*? with the following feedback: (.*)/s.exec(error)?.[1]);
  const answers = name === "question" ? asList(asRow(state.metadata).answers) : [];
  const questions = asRows(asRow(state.input).questions);
  return answers.flatMap((answer, index) => answered(questions[index]?.question, answer));
}
