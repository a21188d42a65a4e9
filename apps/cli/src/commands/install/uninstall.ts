import { namesWith, requireAgent } from "@agent-continuity/agents/agents";
import { uninstall } from "@agent-continuity/capture/setup/install/install";
import { type Command, defineCommand } from "../../command.ts";
import { flag, optionalArgument, repeated } from "../../parameters.ts";
import { setupView } from "./setup-view.ts";

export const command: Command = defineCommand({
  summary: "Take out what install added, and opt out of capture",
  details: "The sessions that were captured stay.",
  forPeople: true,
  parameters: {
    agents: optionalArgument(repeated("AGENT", `${namesWith("settings")}; by default all`)),
    global: flag("Undo `install --global`, instead of this repository's"),
    dryRun: flag("Show what would change"),
  },
  examples: ["agent-continuity uninstall", "agent-continuity uninstall codex --global"],
  async run({ agents, ...options }, context) {
    const report = await uninstall(context, {
      ...options,
      agents: agents.map((name) => requireAgent(name, "settings")),
    });
    return { data: report, text: () => setupView(report) };
  },
});
