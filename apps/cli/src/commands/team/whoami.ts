import { audienceAt } from "@agent-continuity/capture/setup/audience";
import { type Command, defineCommand } from "../../command.ts";
import { columns, oneLine } from "../../views/table.ts";

export const command: Command = defineCommand({
  summary: "Show who you are, where this folder's work goes, and who can see it",
  forPeople: true,
  parameters: {},
  examples: ["agent-continuity whoami --format text"],
  async run(_values, { client, cwd }) {
    const { kind, address } = client.store;
    const identity = await client.whoami();
    const audience = await audienceAt(client, cwd);
    const rows = [
      ["User", `${identity.user} (${identity.role})`],
      ["Access", identity.projects?.join(", ") ?? "every project"],
      ["Store", address],
      ["Project", audience.project],
    ];
    return {
      data: { ...identity, store: address, server: kind === "remote" ? address : null, audience },
      text: () =>
        [columns(rows.map((row) => row.map(oneLine))), "", oneLine(audience.summary), oneLine(audience.to_change)].join(
          "\n",
        ),
    };
  },
});
