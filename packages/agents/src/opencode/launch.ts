import path from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "jsonc-parser";
import { type Launcher, openingPrompt } from "../launch.ts";
import { asList, asRow } from "../transcript/loose-json.ts";

/** In a terminal a pipe would cost OpenCode its keyboard, so a plugin for this one run swaps the packet in. */
export const launcher: Launcher = {
  headless: "run",
  reopen: (id) => ["--session", id],
  launch({ packet, args, folder, env }) {
    if (args.includes("run")) return { args: [...args], input: packet };
    const [file, plugin] = [path.join(folder, "packet.md"), path.join(folder, "plugin.mjs")];
    const config = asRow(parse(env.OPENCODE_CONFIG_CONTENT ?? ""));
    config.plugin = [...asList(config.plugin), pathToFileURL(plugin).href];
    return {
      args: [...args, "--prompt", openingPrompt(packet, file)],
      env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(config) },
      files: { [file]: packet, [plugin]: pluginSource(file, packet) },
    };
  },
};

function pluginSource(file: string, packet: string): string {
  return `export const AgentContinuityPacket = async () => ({
  "chat.message": async (_input, { parts }) => {
    const opening = parts.find(({ text }) => text?.includes(${JSON.stringify(file)}));
    if (opening) opening.text = ${JSON.stringify(packet)};
  },
});
`;
}
