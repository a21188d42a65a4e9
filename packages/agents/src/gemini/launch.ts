import { hasOption, type Launcher } from "../launch.ts";

export const launcher: Launcher = {
  launch(prompt, args) {
    const bare = args.findIndex((arg, index) => isBarePromptOption(arg, args[index + 1]));
    if (bare >= 0) return { args: args.toSpliced(bare + 1, 0, prompt), input: null };
    if (hasOption(args, "-p", "--prompt", "-o", "--output-format")) {
      return { args: [...args], input: prompt };
    }
    return { args: [...args, "-i", prompt], input: null };
  },
};

/** People write `-p` alone, as they do for Claude Code. Gemini CLI wants a value after it. */
function isBarePromptOption(arg: string, next: string | undefined): boolean {
  return (arg === "-p" || arg === "--prompt") && (next === undefined || next.startsWith("-"));
}
