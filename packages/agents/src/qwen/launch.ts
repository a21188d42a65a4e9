import { randomUUID } from "node:crypto";
import { appendFileSync, readFileSync, unwatchFile, watchFile } from "node:fs";
import path from "node:path";
import { hasOption, type Launch, type Launcher, type Start } from "../launch.ts";
import { ANY_MENTION, withoutMentions } from "../mentions.ts";

const POLL_MS = 200;

export const launcher: Launcher = {
  headless: "-p",
  reopen: (conversationId) => ["--resume", conversationId],
  launch(start) {
    const { packet, args, env, hasTerminal } = start;
    if (!hasTerminal || hasOption(args, "-p", "--prompt", "-o", "--output-format")) {
      return { args: [...args], input: packet };
    }
    const prompt = withoutMentions({ fileMention: ANY_MENTION }, packet);
    // The user has their own use for these files, or Qwen Code runs in a container that cannot see ours.
    const isTaken = hasOption(args, "--input-file", "--json-file", "--json-fd", "-s", "--sandbox") || env.QWEN_SANDBOX;
    return isTaken ? { args: [...args, "-i", prompt] } : submitByFile(prompt, start);
  },
};

/** In a terminal it takes prompts from one file, and writes its events to another. */
function submitByFile(text: string, { args, folder, dryRun }: Start): Launch {
  const name = path.join(folder, randomUUID());
  const [input, events] = [`${name}.input.jsonl`, `${name}.events.jsonl`];
  if (!dryRun) atEachStart(events, () => appendFileSync(input, `${JSON.stringify({ type: "submit", text })}\n`));
  return { args: [...args, "--input-file", input, "--json-file", events], files: { [input]: "", [events]: "" } };
}

/**
 * It takes only what is added after it has started, and it starts again, with the prompt unsent, when the user trusts
 * the folder. So this goes on until the events show a prompt.
 */
function atEachStart(events: string, submit: () => void): void {
  let served: string | undefined;
  watchFile(events, { persistent: false, interval: POLL_MS }, () => {
    try {
      const written = readFileSync(events, "utf8");
      if (written.includes('{"type":"user"')) return unwatchFile(events);
      const start = written.match(/^.*"subtype":"session_start".*\n/gm)?.at(-1) ?? served;
      if (start !== served) submit();
      served = start;
    } catch {
      // The launch's files are not written yet, or the run is over.
    }
  });
}
