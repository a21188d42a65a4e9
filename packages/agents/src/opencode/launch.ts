import type { Launcher } from "../launch.ts";

export const openCodeLauncher: Launcher = {
  launch(prompt, args) {
    // `run` would wrap a prompt among its arguments in quotes.
    if (args.includes("run")) return { program: "opencode", args: [...args], input: prompt };
    return { program: "opencode", args: [...args, "--prompt", prompt], input: null };
  },
  streamArgs: ["run", "--format", "json"],
};
