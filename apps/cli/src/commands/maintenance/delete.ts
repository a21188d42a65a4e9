import { type Command, defineCommand } from "../../command.ts";
import { sessionArgument } from "../../id-parameters.ts";
import { flag } from "../../parameters.ts";
import { forgetLocalCopies } from "./local-copies.ts";
import { removalView } from "./removal-view.ts";

export const command: Command = defineCommand({
  summary: "Remove a session for good, with its branches, artifacts and snapshots",
  details: "Shows what would go, unless given --apply. A tombstone keeps an import or a late record from reviving it.",
  parameters: { session: sessionArgument, apply: flag("Remove it. This cannot be undone") },
  examples: ["agent-continuity delete SESS --apply"],
  async run({ session, apply }, context) {
    const { client, home } = context;
    const data = await client.deleteSession({ session_id: session, apply });
    if (apply) forgetLocalCopies(home, [session]);
    if (data.warning) context.warn(data.warning);
    return { data, text: () => removalView([{ ...data, action: apply ? "removed" : "remove" }], apply) };
  },
});
