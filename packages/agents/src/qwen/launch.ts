import { randomUUID } from "node:crypto";
import { appendFile, unwatchFile, watchFile } from "node:fs";
import path from "node:path";
import { hasOption, type Launch, type Launcher, type Start } from "../launch.ts";
import { withoutMentions } from "../mentions.ts";
import { qwen } from "./agent.ts";

const POLL_MS = 200;

export const launcher: Launcher = {
  headless: "-p",
  reopen: (conversationId) => ["--resume", conversationId],
  launch(start) {
    const { packet, args, env, hasTerminal } = start;
    if (!hasTerminal || hasOption(args, "-p", "--prompt", "-o", "--output-format")) {
      return { args: [...args], input: packet };
    }
    const prompt = withoutMentions(qwen, packet);
    // The user has their own use for these files, or Qwen Code runs in a container that cannot see ours.
    const isTaken = hasOption(args, "--input-file", "--json-file", "--json-fd", "-s", "--sandbox") || env.QWEN_SANDBOX;
    return isTaken ? { args: [...args, "-i", prompt] } : submitByFile(prompt, start);
  },
};

/** In a terminal it takes prompts from a file, but only those added after it began to watch. Its first event says so. */
function submitByFile(text: string, { args, folder, dryRun }: Start): Launch {
  const name = path.join(folder, randomUUID());
  const [input, events] = [`${name}.input.jsonl`, `${name}.events.jsonl`];
  if (!dryRun) {
    watchFile(events, { persistent: false, interval: POLL_MS }, ({ size }) => {
      if (size === 0) return;
      unwatchFile(events);
      // It fails only if the run is over, and its folder gone.
      appendFile(input, `${JSON.stringify({ type: "submit", text })}\n`, () => undefined);
    });
  }
  return { args: [...args, "--input-file", input, "--json-file", events], files: { [input]: "", [events]: "" } };
}
