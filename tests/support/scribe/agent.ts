// An agent that exists only in tests. It has transcripts, hooks with a reply of their own, and settings.
import path from "node:path";
import type { Agent } from "@agent-continuity/agents/agent";
import { commandCall, commandPayload } from "@agent-continuity/agents/hook-payload";
import { pathsIn, userHome } from "@agent-continuity/agents/transcript/folders";
import type { AgentTranscripts } from "@agent-continuity/agents/transcript/format";
import { asText } from "@agent-continuity/agents/transcript/loose-json";

const transcripts: AgentTranscripts = {
  format: {
    name: "scribe",
    recognises: (row) => "scribed" in row,
    start: () => null,
    read({ scribed, by, text, cwd }, reading) {
      reading.conversation.id = path.basename(reading.file);
      reading.conversation.cwd ??= asText(cwd);
      const type = by === "person" ? "message.user" : "message.assistant";
      reading.add({ key: String(scribed), fact: { type, text: String(text) } });
    },
  },
  async find({ env }) {
    const cwd = userHome(env);
    const files = pathsIn(path.join(cwd, ".scribe/chats"));
    return files.map((file) => ({ file, conversationId: path.basename(file), cwd, updatedAt: Date.now() }));
  },
  parent: async () => undefined,
  subagents: async () => [],
};

export const scribe: Agent = {
  name: "scribe",
  aliases: ["scribe-cli"],
  title: "Scribe",
  executable: "scribe",
  transcripts: async () => transcripts,
  hooks: {
    read: (payload) => commandCall(commandPayload(payload), "started", true),
    reply: (_event, context) => JSON.stringify({ tellTheModel: context }),
  },
  settings: async () => ({
    folder: (scope) => path.join(scope.project ?? scope.userHome, ".scribe"),
    files: () => [],
    trustPrompts: () => [],
    distrust: () => [],
  }),
};
