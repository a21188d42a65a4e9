import { type NoOutcome, reasonIn } from "../tools/result.ts";
import { contentText } from "../transcript/content.ts";
import { asId, asInteger, asRow, isRow, parseJson, type Row } from "../transcript/loose-json.ts";

const HEADER =
  /^(?:(?:Chunk ID|Wall time|Process (?:exited|running)|Original token count|Total output lines|Exit code|Script \w+)[^\n]*\n){1,8}Output:\n*/;
/** Some versions repeat the command, of any number of lines, above the header. */
const COMMAND = /^Command: .*?\n(?=Chunk ID: \w+\n)/s;
const FAILURE =
  /^(?:Script failed|aborted\b|(?:apply_patch verification|exec_command|write_stdin) failed|(?:exec command|patch) rejected|failed (?:to|in) |unsupported call)/;

/** For a call with no exit code, so these cannot be what a command printed. */
const NOT_RUN = {
  refused:
    /^(?:(?:exec command|patch|user) rejected|(?:exec_command failed|Script failed)[^]{0,2000}rejected by user|rejected by user|approval policy is \w+; reject command|(?:Command|Tool call) blocked by PreToolUse hook)/,
  cancelled: /^(?:Wall time: [^\n]*\n)?(?:aborted\b|command aborted by user|Script terminated|user cancelled)/,
  background: /^Script running with cell ID/,
};
const TIMED_OUT_EXIT_CODE = 124;
/** Codex stopped it, or typed Ctrl+C into it. */
const CANCELLED_EXIT_CODES = new Set([-1, 130]);

export interface ToolOutput {
  output: string;
  exitCode: number | null;
  failed: boolean;
  /** Set while the command still runs. Its exit code then comes with a later `write_stdin`. */
  processId: string | undefined;
  noOutcome: NoOutcome | undefined;
}

/** A tool's output without the lines or the JSON that Codex wraps it in. */
export function readOutput(given: unknown): ToolOutput {
  const text = contentText(isRow(given) ? (given.content ?? given.body) : given).replace(COMMAND, "");
  const header = HEADER.exec(text)?.[0] ?? "";
  const body = text.slice(header.length);
  const json = asRow(body.startsWith("{") && !header.includes("Process") ? parseJson(body) : undefined);
  const wrapped = typeof json.output === "string" && ("chunk_id" in json || "metadata" in json);
  const fields = wrapped ? { ...asRow(json.metadata), ...json } : {};

  const stated = /^(?:Process exited with code|Exit code:) (-?\d{1,10})$/m.exec(header)?.[1];
  const exitCode = stated === undefined ? (asInteger(fields.exit_code) ?? null) : Number(stated);
  const output = wrapped ? String(json.output) : body;
  const processId = /^Process running with session ID (\S+)$/m.exec(header)?.[1] ?? asId(fields.session_id);
  const unfinished = processId === undefined ? reasonIn(text, NOT_RUN) : "background";
  return {
    output,
    exitCode,
    failed: exitCode === null ? FAILURE.test(text) : exitCode !== 0,
    processId,
    noOutcome: exitCode === null ? unfinished : cutShort(exitCode, output),
  };
}

/** Why an item, in a rollout or the stream, neither passed nor failed. */
export function itemOutcome(item: Row): NoOutcome | undefined {
  if (item.status === "declined") return "refused";
  if (item.status === "in_progress") return "background";
  return cutShort(asInteger(item.exit_code), contentText([item.formatted_output, item.aggregated_output]));
}

export function cutShort(exitCode: number | undefined, output: string): NoOutcome | undefined {
  if (exitCode === TIMED_OUT_EXIT_CODE || (exitCode === -1 && output.startsWith("command timed out")))
    return "timed_out";
  if (exitCode !== 0 && /^(?:exec command|patch) rejected by user/.test(output)) return "refused";
  return CANCELLED_EXIT_CODES.has(exitCode ?? 0) ? "cancelled" : undefined;
}
