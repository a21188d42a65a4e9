import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import path from "node:path";
import { nextText, nextTexts } from "./text.ts";

export interface Transcript {
  file: string;
  id: string;
  bytes: number;
}

/** A Claude Code transcript of about that size: turns of a request, a command with 32 KB of output, and a reply. */
export function writeTranscript(cwd: string, wantedBytes: number): Transcript {
  const id = randomUUID();
  const file = path.join(cwd, `${id}.jsonl`);
  let parentUuid: string | null = null;
  const row = (type: string, content: unknown) => {
    const uuid = randomUUID();
    const line = JSON.stringify({
      type,
      uuid,
      parentUuid,
      sessionId: id,
      cwd,
      timestamp: new Date(),
      message: { id: uuid, role: type, content },
    });
    parentUuid = uuid;
    return `${line}\n`;
  };

  let bytes = 0;
  while (bytes < wantedBytes) {
    const call = randomUUID();
    const turn = [
      row("user", nextText()),
      row("assistant", [{ type: "tool_use", id: call, name: "Bash", input: { command: "npm test" } }]),
      row("user", [{ type: "tool_result", tool_use_id: call, content: nextTexts(32).join("\n") }]),
      row("assistant", [{ type: "text", text: nextText() }]),
    ].join("");
    appendFileSync(file, turn);
    bytes += turn.length;
  }
  return { file, id, bytes };
}
