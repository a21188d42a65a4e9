import path from "node:path";
import { stripPackets } from "@agent-continuity/core/packet/marker";
import { type Launch, type Launcher, openingPrompt, type Start } from "../launch.ts";

const PROMPT_OPTION = /^(?:-p|--prompt)(?:=(.*))?$/s;

export const launcher: Launcher = {
  headless: "-p",
  launch(start) {
    const { packet, args, hasTerminal } = start;
    const at = args.findIndex((arg) => PROMPT_OPTION.test(arg));
    if (at < 0) return hasTerminal ? inTerminal(start) : { args: [...args], input: packet };
    // A pipe alone makes it headless, and beside `-p` it would not be read.
    const joined = PROMPT_OPTION.exec(args[at] ?? "")?.[1];
    const next = joined === undefined && !args[at + 1]?.startsWith("-") ? args[at + 1] : undefined;
    const words = joined ?? next;
    return { args: args.toSpliced(at, next === undefined ? 1 : 2), input: words ? `${packet}\n${words}` : packet };
  },
  reopen: (conversationId) => [`--resume=${conversationId}`],
};

/** With a pipe it would leave after one turn, so a plugin for this one run puts the packet in its first request. */
function inTerminal({ packet, args, folder }: Start): Launch {
  const [file, reply] = [path.join(folder, "packet.md"), path.join(folder, "reply.json")];
  // The reply is given once, and the prompt that it comes with is read first.
  const bash = `cat >/dev/null; cat "$REPLY_FILE" 2>/dev/null && rm "$REPLY_FILE"; exit 0`;
  const hooks = { UserPromptSubmit: [{ type: "command", bash, env: { REPLY_FILE: reply } }] };
  // The transcript keeps the prompt as it was given, so the user's own words must be in it.
  const prompt = `${openingPrompt(packet, file)}\n${stripPackets(packet)}`.trimEnd();
  return {
    args: [...args, "--plugin-dir", folder, "-i", prompt],
    files: {
      [file]: packet,
      [reply]: JSON.stringify({ modifiedPrompt: packet }),
      [path.join(folder, "plugin.json")]: JSON.stringify({ name: "agent-continuity-packet", hooks: "hooks.json" }),
      [path.join(folder, "hooks.json")]: JSON.stringify({ version: 1, hooks }),
    },
  };
}
