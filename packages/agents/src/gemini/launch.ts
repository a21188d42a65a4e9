import { hasOption, type Launch, type Launcher, openingPrompt, type Start } from "../launch.ts";
import { ANY_MENTION, withoutMentions } from "../mentions.ts";
import { watchingTelemetry } from "./limit.ts";

export const launcher: Launcher = {
  headless: "-p",
  reopen: (id) => ["--resume", id],
  launch: (start) => ({ ...withPacket(start), ...(start.watchLimit && watchingTelemetry(start)) }),
};

function withPacket({ packet, args }: Start): Launch {
  const bare = args.findIndex((arg, index) => isBarePromptOption(arg, args[index + 1]));
  if (bare >= 0) return { args: args.toSpliced(bare + 1, 0, openingPrompt(packet)), input: packet };
  if (hasOption(args, "-p", "--prompt", "-o", "--output-format")) return { args: [...args], input: packet };
  // In a terminal it has no other way in. It refuses a pipe, asks before it reads a file from outside the work tree,
  // and sends its first prompt before it has loaded a `--session-file`.
  return { args: [...args, "-i", withoutMentions({ fileMention: ANY_MENTION }, packet)] };
}

/** People write `-p` alone, as they do for Claude Code. Gemini CLI wants a value after it. */
function isBarePromptOption(arg: string, next: string | undefined): boolean {
  return (arg === "-p" || arg === "--prompt") && (next === undefined || next.startsWith("-"));
}
