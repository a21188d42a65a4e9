import { type Launcher, withPromptLast } from "../launch.ts";

export const launcher: Launcher = {
  launch(prompt, args) {
    if (args.includes("exec") || args[0] === "e") return { args: [...args], input: prompt };
    return { args: withPromptLast(args, prompt), input: null };
  },
};
