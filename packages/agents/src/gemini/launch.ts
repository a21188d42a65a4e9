import path from "node:path";
import { hasOption, type Launcher, openingPrompt } from "../launch.ts";

/** Gemini CLI cuts a file off after this many lines, and a line after this many characters. */
const MAX_LINES = 2000;
const LINE_PIECE = /.{1,1900}(?: |$)|.{1,1900}|^$/gm;

export const launcher: Launcher = {
  launch({ packet, args, folder }) {
    const bare = args.findIndex((arg, index) => isBarePromptOption(arg, args[index + 1]));
    if (bare >= 0) return { args: args.toSpliced(bare + 1, 0, openingPrompt(packet)), input: packet };
    if (hasOption(args, "-p", "--prompt", "-o", "--output-format")) return { args: [...args], input: packet };

    // In a terminal it refuses a pipe, but attaches each `@file` of a prompt, and asks nothing if that is in its workspace.
    const files = Object.fromEntries(
      readableParts(packet).map((text, index) => [path.join(folder, `packet-${index + 1}.md`), text]),
    );
    const mentions = Object.keys(files).map((file) => `@${file.replaceAll(/[ ,;!?()[\]{}'"`\\]/g, "\\$&")}`);
    return { args: [...args, "--include-directories", folder, "-i", openingPrompt(packet, ...mentions)], files };
  },
};

/** People write `-p` alone, as they do for Claude Code. Gemini CLI wants a value after it. */
function isBarePromptOption(arg: string, next: string | undefined): boolean {
  return (arg === "-p" || arg === "--prompt") && (next === undefined || next.startsWith("-"));
}

function readableParts(text: string): string[] {
  const lines = text.match(LINE_PIECE) ?? [];
  const parts: string[] = [];
  while (lines.length > 0) parts.push(lines.splice(0, MAX_LINES).join("\n"));
  return parts;
}
