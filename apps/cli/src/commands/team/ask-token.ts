import { createInterface } from "node:readline";
import { ContinuityError } from "@agent-continuity/core/errors";
import { decodeText } from "@agent-continuity/home/text-file";
import { readBytes } from "../../text-input.ts";

const MAX_INPUT_BYTES = 1024 * 1024;

/** From a prompt that does not echo, or from standard input: never from an argument, which other users can see. */
export async function askToken(server: string): Promise<string> {
  const typed = process.stdin.isTTY
    ? await prompt(`Token for ${server}: `)
    : decodeText(await readBytes("-", "A token", MAX_INPUT_BYTES), { name: "The token" });
  const token = typed.trim() || process.env.AGENT_CONTINUITY_TOKEN;
  if (token) return token;
  throw new ContinuityError("invalid_input", "No token was given.", {
    hint: "Paste it at the prompt, or pipe it in. An admin makes one with `admin token-create`.",
  });
}

function prompt(question: string): Promise<string> {
  // Without an output, readline reads from the terminal and shows nothing.
  const lines = createInterface({ input: process.stdin, terminal: true });
  process.stderr.write(question);
  return new Promise<string>((resolve) => {
    lines.once("line", resolve).once("close", () => resolve(""));
  }).finally(() => {
    lines.close();
    process.stderr.write("\n");
  });
}
