import { type Command, defineCommand } from "../../command.ts";
import { branchOption, sessionArgument } from "../../id-parameters.ts";
import { flag, integer, option, required } from "../../parameters.ts";

export const command: Command = defineCommand({
  summary: "Fork a branch, at its head or at an earlier position",
  details: "The new branch sees its parent's history up to the fork and nothing after. The parent sees nothing of it.",
  parameters: {
    session: sessionArgument,
    name: required(option("N", "The new branch's name")),
    at: integer("POSITION", "The last event that it shares; by default the head"),
    noSwitch: flag("Stay on your current branch"),
    branch: { ...branchOption, help: "The branch to fork; by default your current one" },
  },
  examples: ["agent-continuity branch-create sess_4f2a --name try-redis --at 42"],
  async run({ session, name, at, noSwitch, branch }, { client }) {
    return { data: await client.createBranch({ session_id: session, branch, name, position: at, switch: !noSwitch }) };
  },
});
