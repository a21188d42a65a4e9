// Claude Code transcripts in the proportions of real ones: many short records with their bookkeeping, a few long
// outputs, and tool results that are written twice.
import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { nextText, nextTexts } from "./text.ts";

const SECONDS_PER_ROW = 4;
const CALLS_PER_TURN = 12;
const OUTPUT_KILOBYTES = [0.1, 0.4, 2, 0.2, 1, 0.1, 9, 0.3, 3, 0.6, 1];

let outputs = 0;
let clockMs = Date.UTC(2025, 0, 1);

/** Writes `files` conversations held in `cwd` where Claude Code keeps them under `home`, and gives their paths. */
export function writeHistory(home: string, cwd: string, { files, bytes }: { files: number; bytes: number }): string[] {
  const folder = path.join(home, ".claude/projects", cwd.replace(/[^a-zA-Z0-9]/g, "-"));
  mkdirSync(folder, { recursive: true });
  return Array.from({ length: Math.ceil(files) }, () => {
    const conversation = new Conversation(cwd);
    while (conversation.text.length < bytes / Math.ceil(files)) conversation.addTurn();
    const file = path.join(folder, `${conversation.id}.jsonl`);
    writeFileSync(file, conversation.text);
    return file;
  });
}

class Conversation {
  readonly id = randomUUID();
  text = "";
  readonly #cwd: string;
  #parentUuid: string | null = null;

  constructor(cwd: string) {
    this.#cwd = cwd;
  }

  addTurn(): void {
    this.#addRow("user", { content: nextText().slice(0, 200) });
    for (let call = 0; call < CALLS_PER_TURN; call++) {
      const id = `toolu_${randomUUID().slice(0, 23)}`;
      const { name, input, output, details } = this.#toolCall(call);
      if (call % 3 === 0)
        this.#addReply({ type: "thinking", thinking: nextText(), signature: randomUUID().repeat(12) });
      if (call % 3 === 1) this.#addReply({ type: "text", text: nextText().slice(0, 150) });
      this.#addReply({ type: "tool_use", id, name, input });
      const content = [{ type: "tool_result", tool_use_id: id, content: output }];
      this.#addRow("user", { content }, { toolUseResult: details });
    }
    this.#addReply({ type: "text", text: nextText() }, "end_turn");
  }

  #toolCall(call: number) {
    const filePath = `${this.#cwd}/src/part-${outputs % 37}.ts`;
    const output = linesOf(OUTPUT_KILOBYTES[outputs++ % OUTPUT_KILOBYTES.length] ?? 1);
    if (call % 4 === 0)
      return { name: "Read", input: { file_path: filePath }, output, details: { file: { filePath, content: output } } };
    if (call % 4 === 1) {
      const [oldString, newString] = [linesOf(0.2), linesOf(0.3)];
      const input = { file_path: filePath, old_string: oldString, new_string: newString };
      const details = { filePath, oldString, newString, originalFile: linesOf(4) };
      return { name: "Edit", input, output: `The file ${filePath} has been updated.`, details };
    }
    const input = { command: call % 4 === 2 ? `npm test -- ${filePath}` : "git diff --stat && git status --short" };
    return { name: "Bash", input, output, details: { stdout: output, stderr: "", interrupted: false } };
  }

  #addReply(block: object, stop_reason = "tool_use"): void {
    const usage = {
      input_tokens: 4,
      cache_creation_input_tokens: 900,
      cache_read_input_tokens: 48_000,
      output_tokens: 120,
    };
    const message = {
      id: `msg_${randomUUID()}`,
      type: "message",
      model: "a-model",
      content: [block],
      stop_reason,
      usage,
    };
    this.#addRow("assistant", message, { requestId: `req_${randomUUID()}` });
  }

  #addRow(type: string, message: object, more: object = {}): void {
    const uuid = randomUUID();
    const place = { cwd: this.#cwd, sessionId: this.id, gitBranch: "main", version: "2.1.0", isSidechain: false };
    const timestamp = new Date((clockMs += SECONDS_PER_ROW * 1000));
    const row = { parentUuid: this.#parentUuid, ...place, type, message: { role: type, ...message }, uuid, timestamp };
    this.text += `${JSON.stringify({ ...row, ...more })}\n`;
    this.#parentUuid = uuid;
  }
}

function linesOf(kilobytes: number): string {
  const text = nextTexts(Math.ceil(kilobytes)).join(" ");
  return text.slice(0, kilobytes * 1024).replace(/(.{50}\S*) /g, "$1\n  ");
}
