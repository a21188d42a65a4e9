import { hasOption, type Launcher, withPromptLast } from "../launch.ts";

export const launcher: Launcher = {
  launch(prompt, args) {
    if (hasOption(args, "-p", "--print")) return { args: [...args], input: prompt };
    return { args: withPromptLast(args, prompt), input: null };
  },
};
