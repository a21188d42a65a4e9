import { type Command, defineCommand } from "../../command.ts";
import { id } from "../../id-parameters.ts";
import { argument, option, required } from "../../parameters.ts";

export const command: Command = defineCommand({
  summary: "Take back a user's right to load a snapshot",
  details: "A copy that they have loaded already stays with them.",
  parameters: { snapshot: argument(id("snap")), user: required(option("U", "The user")) },
  examples: ["agent-continuity snapshot-revoke snap_81c2 --user bob"],
  async run({ snapshot, user }, { client }) {
    return { data: await client.revokeSnapshot({ snapshot_id: snapshot, user }) };
  },
});
