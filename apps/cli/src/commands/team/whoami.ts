import { audienceAt } from "@agent-continuity/capture/setup/audience";
import { type Command, defineCommand } from "../../command.ts";

export const command: Command = defineCommand({
  summary: "Show who you are, where this folder's work goes, and who can see it",
  forPeople: true,
  parameters: {},
  examples: ["agent-continuity whoami --format text"],
  async run(_values, { client, cwd }) {
    const { kind, address } = client.store;
    const identity = await client.whoami();
    const audience = await audienceAt(client, cwd);
    return { data: { ...identity, store: address, server: kind === "remote" ? address : null, audience } };
  },
});
