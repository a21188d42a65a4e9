// Speaks to `codex app-server`, the interface that Codex offers to editors: JSON-RPC, one message a line.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { VERSION } from "@agent-continuity/home/installation";
import { OUR_NAME } from "../settings/commands.ts";
import { asRow, asText, isRow, parseJson, type Row } from "../transcript/loose-json.ts";

const TIMEOUT_MS = 20_000;

/** Has Codex save a new thread that holds `text`, and gives its id. No model is called. Undefined if Codex cannot. */
export async function beginThread(text: string, cwd: string): Promise<string | undefined> {
  const server = spawn("codex", ["app-server"], { cwd, stdio: ["pipe", "pipe", "ignore"], timeout: TIMEOUT_MS });
  const ended = new Promise((resolve) => server.on("exit", resolve).on("error", resolve));
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  server.stdin.on("error", () => undefined);

  async function ask(method: string, params: object): Promise<Row | undefined> {
    server.stdin.write(`${JSON.stringify({ id: method, method, params })}\n`);
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const { id, result } = asRow(parseJson(line.value));
      if (id === method) return isRow(result) ? result : undefined;
    }
    return undefined;
  }

  try {
    await ask("initialize", { clientInfo: { name: OUR_NAME, version: VERSION } });
    // Given a `cwd` here, Codex may mark the folder as trusted, which is for its user to do.
    const threadId = asText(asRow((await ask("thread/start", {}))?.thread).id);
    const items = [{ type: "message", role: "user", content: [{ type: "input_text", text }] }];
    return threadId && (await ask("thread/inject_items", { threadId, items })) ? threadId : undefined;
  } finally {
    server.stdin.end();
    await ended;
  }
}
