import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "jsonc-parser";
import { type Launch, type Launcher, openingPrompt, type Start } from "../launch.ts";
import { asList, asRow } from "../transcript/loose-json.ts";
import { limitOfRetry, STALLED } from "./limit.ts";

export const launcher: Launcher = {
  headless: "run",
  reopen: (id) => ["--session", id],
  launch(start) {
    const launch = start.args.includes("run") ? { args: [...start.args], input: start.packet } : inTerminal(start);
    return start.watchLimit ? watchingRetries(launch, start) : launch;
  },
};

/** In a terminal a pipe would cost OpenCode its keyboard, so a plugin for this one run swaps the packet in. */
function inTerminal({ packet, args, folder, env }: Start): Launch {
  const file = path.join(folder, "packet.md");
  const plugin = `export const AgentContinuityPacket = async () => ({
  "chat.message": async (_input, { parts }) => {
    const opening = parts.find(({ text }) => text?.includes(${JSON.stringify(file)}));
    if (opening) opening.text = ${JSON.stringify(packet)};
  },
});
`;
  const launch = { args: [...args, "--prompt", openingPrompt(packet, file)], files: { [file]: packet } };
  return withPlugin(launch, env, path.join(folder, "plugin.mjs"), plugin);
}

/** Only a plugin hears when OpenCode means to try again. This one keeps that time in a file, or 0 if there is none. */
function watchingRetries(launch: Launch, { folder, env }: Start): Launch {
  const file = path.join(folder, "retry-at");
  const plugin = `import { writeFileSync } from "node:fs";
export const AgentContinuityRetries = async () => {
  const retries = new Map();
  return {
    event: async ({ event: { type, properties } }) => {
      if (type !== "session.status") return;
      retries.set(properties.sessionID, properties.status.next ?? 0);
      writeFileSync(${JSON.stringify(file)}, String(Math.max(...retries.values())));
    },
  };
};
`;
  return {
    ...withPlugin(launch, env, path.join(folder, "retries.mjs"), plugin),
    limit({ inTranscript }) {
      if (!existsSync(file)) return inTranscript;
      // The transcript takes a long silence for a limit, but a slow model is silent too.
      const isGuess = inTranscript?.detail === STALLED.detail;
      return limitOfRetry(Number(readFileSync(file, "utf8"))) ?? (isGuess ? undefined : inTranscript);
    },
  };
}

function withPlugin(launch: Launch, env: NodeJS.ProcessEnv, file: string, source: string): Launch {
  const config = asRow(parse({ ...env, ...launch.env }.OPENCODE_CONFIG_CONTENT ?? ""));
  config.plugin = [...asList(config.plugin), pathToFileURL(file).href];
  return {
    ...launch,
    env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(config) },
    files: { ...launch.files, [file]: source },
  };
}
