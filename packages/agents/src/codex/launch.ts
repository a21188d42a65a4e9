import path from "node:path";
import { stripPackets } from "@agent-continuity/core/packet/marker";
import { hasOption, type Launcher, openingPrompt } from "../launch.ts";
import { beginThread } from "./begin-thread.ts";

/** These choose another thread, or a place or settings that a thread begun without them would not take on. */
const OWN_THREAD = "resume fork --cloud --remote --worktree -C --cd --oss -p --profile -c --config".split(" ");

/** In a terminal Codex takes neither a pipe nor a file, but it can resume a thread that already holds the packet. */
export const launcher: Launcher = {
  headless: "exec",
  reopen: (id) => ["resume", id],
  async launch({ packet, args, cwd, folder, hasTerminal, dryRun }) {
    if (args.includes("exec") || args[0] === "e") return { args: [...args], input: packet };
    // What `start` has put after the packet is the user's own prompt, and goes as one.
    const words = stripPackets(packet);
    const context = words === "" ? packet : packet.slice(0, packet.lastIndexOf(words));
    let thread: string | undefined;
    if (hasTerminal && !hasOption(args, ...OWN_THREAD)) thread = dryRun ? "THREAD" : await beginThread(context, cwd);
    const file = path.join(folder, "packet.md");
    const prompt = `${openingPrompt(packet, file)}\n\n${words}`.trim();
    return {
      // Without `--`, an option that takes many values would swallow the prompt.
      args: [...(thread ? ["resume", thread] : []), ...args, "--", prompt],
      files: { [file]: context },
    };
  },
};
