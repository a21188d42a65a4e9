import path from "node:path";
import { installedPath } from "@agent-continuity/home/installation";
import { hasOption, type Launcher } from "../launch.ts";
import { EXTENSION } from "./settings.ts";

export const launcher: Launcher = {
  headless: "-p",
  reopen: (conversationId) => ["--session", conversationId],
  launch({ packet, args, folder, hasTerminal }) {
    // Only the extension hears when a limit resets, and it may not be installed.
    const extension = ["--extension", installedPath(EXTENSION)];
    if (!hasTerminal || hasOption(args, "-p", "--print")) return { args: [...extension, ...args], input: packet };
    // A pipe would make the run headless. An attached file goes whole into the first prompt.
    const file = path.join(folder, "packet.md");
    return { args: [...extension, `@${file}`, ...args], files: { [file]: packet } };
  },
};
