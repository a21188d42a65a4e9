import { type Command, defineCommand } from "../../command.ts";

export const command: Command = defineCommand({
  summary: "Show who you are, and which store commands use here",
  parameters: {},
  examples: ["agent-continuity whoami --format text"],
  async run(_values, { client }) {
    const { kind, address } = client.store;
    return { data: { ...(await client.whoami()), store: address, server: kind === "remote" ? address : null } };
  },
});
