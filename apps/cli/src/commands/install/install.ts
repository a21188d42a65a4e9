import { namesWith, requireAgent } from "@agent-continuity/agents/agents";
import { install } from "@agent-continuity/capture/setup/install/install";
import { ContinuityError } from "@agent-continuity/core/errors";
import { type Command, defineCommand } from "../../command.ts";
import { flag, optionalArgument, repeated } from "../../parameters.ts";
import { setupView } from "./setup-view.ts";

export const command: Command = defineCommand({
  summary: "Set up agents' hooks, the MCP server and the skill, and opt in to capture",
  details:
    "It adds to the agents' settings and leaves the rest of them as it is. A repository's files can be committed: " +
    "they hold no path of yours, and do nothing for a colleague who has not run this command.",
  forPeople: true,
  parameters: {
    agents: optionalArgument(repeated("AGENT", `${namesWith("settings")}; by default those that are installed`)),
    global: flag("For all repositories, instead of this one"),
    force: flag("Replace a skill that was edited"),
    backup: flag("With --force, keep a dated copy of that folder"),
    dryRun: flag("Show what would change"),
  },
  examples: ["agent-continuity install", "agent-continuity install codex --global"],
  async run({ agents, ...options }, context) {
    if (options.backup && !options.force) throw new ContinuityError("invalid_input", "--backup needs --force.");
    const report = await install(context, { ...options, agents: agents.map((name) => requireAgent(name, "settings")) });
    return { data: report, text: () => setupView(report) };
  },
});
