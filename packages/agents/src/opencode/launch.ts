import type { Launcher } from "../launch.ts";

export const launcher: Launcher = {
  launch(prompt, args) {
    // `run` would wrap a prompt among its arguments in quotes.
    if (args.includes("run")) return { args: [...args], input: prompt };
    return { args: [...args, "--prompt", prompt], input: null };
  },
};
