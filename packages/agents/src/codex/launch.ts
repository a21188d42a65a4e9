import { type Launcher, withPromptLast } from "../launch.ts";

export const codexLauncher: Launcher = {
  launch(prompt, args) {
    if (args.includes("exec") || args[0] === "e") return { program: "codex", args: [...args], input: prompt };
    return { program: "codex", args: withPromptLast(args, prompt), input: null };
  },
  streamArgs: ["exec", "--json", "-"],
};
