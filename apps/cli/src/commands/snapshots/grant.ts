import { type Command, defineCommand } from "../../command.ts";
import { id } from "../../id-parameters.ts";
import { argument, option, required } from "../../parameters.ts";

export const command: Command = defineCommand({
  summary: "Let another user load a snapshot that you saved",
  details: "They also need to be able to read its session.",
  parameters: { snapshot: argument(id("snap")), user: required(option("U", "The user")) },
  examples: ["agent-continuity snapshot-grant snap_81c2 --user bob"],
  async run({ snapshot, user }, { client }) {
    return { data: await client.grantSnapshot({ snapshot_id: snapshot, user }) };
  },
});
