import { contentText } from "../transcript/content.ts";
import { asId, asInteger, asRow, isRow, parseJson } from "../transcript/loose-json.ts";

const HEADER =
  /^(?:(?:Chunk ID|Wall time|Process (?:exited|running)|Original token count|Total output lines|Exit code|Script \w+)[^\n]*\n){1,8}Output:\n*/;
const FAILURE =
  /^(?:Script failed|aborted\b|(?:apply_patch verification|exec_command|write_stdin) failed|(?:exec command|patch) rejected|failed (?:to|in) |unsupported call)/;

export interface ToolOutput {
  output: string;
  exitCode: number | null;
  failed: boolean;
  /** Set while the command still runs. Its exit code then comes with a later `write_stdin`. */
  processId: string | undefined;
}

/** A tool's output without the lines or the JSON that Codex wraps it in. */
export function readOutput(given: unknown): ToolOutput {
  const text = contentText(isRow(given) ? (given.content ?? given.body) : given);
  const header = HEADER.exec(text)?.[0] ?? "";
  const body = text.slice(header.length);
  const json = asRow(body.startsWith("{") && !header.includes("Process") ? parseJson(body) : undefined);
  const wrapped = typeof json.output === "string" && ("chunk_id" in json || "metadata" in json);
  const fields = wrapped ? { ...asRow(json.metadata), ...json } : {};

  const stated = /^(?:Process exited with code|Exit code:) (-?\d{1,10})$/m.exec(header)?.[1];
  const exitCode = stated === undefined ? (asInteger(fields.exit_code) ?? null) : Number(stated);
  return {
    output: wrapped ? String(json.output) : body,
    exitCode,
    failed: exitCode === null ? FAILURE.test(text) : exitCode !== 0,
    processId: /^Process running with session ID (\S+)$/m.exec(header)?.[1] ?? asId(fields.session_id),
  };
}
