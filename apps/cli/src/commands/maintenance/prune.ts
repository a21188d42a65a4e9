import { pruneSpool } from "@agent-continuity/client/spool/upkeep";
import { type Command, defineCommand } from "../../command.ts";
import { flag } from "../../parameters.ts";
import { forgetLocalCopies } from "./local-copies.ts";
import { removalView } from "./removal-view.ts";

export const command: Command = defineCommand({
  summary: "Remove completed and archived sessions that are past their retention",
  details: "Shows what would go, unless given --apply. The periods are the settings under retention.",
  parameters: {
    apply: flag("Remove them. This cannot be undone"),
    includeSnapshots: flag("Also remove sessions that have snapshots"),
  },
  examples: ["agent-continuity prune --format text", "agent-continuity prune --apply"],
  async run({ apply, includeSnapshots }, context) {
    const { client, home } = context;
    const pruned = await client.prune({ apply, include_snapshots: includeSnapshots });
    const sessionIds = pruned.sessions.map(({ session_id }) => session_id);
    if (apply) forgetLocalCopies(home, sessionIds);
    if (pruned.warning) context.warn(pruned.warning);
    const { retention } = await client.getSettings();
    const spool_files = pruneSpool(home, { keepDays: retention.archived_days, apply });
    const removals = [
      ...pruned.sessions.map((session) => ({ ...session, action: apply ? "removed" : "remove" })),
      ...pruned.archived.map((session) => ({ ...session, action: apply ? "archived" : "archive" })),
      ...pruned.spared.map((session) => ({ ...session, action: "kept for its snapshots" })),
    ];
    return { data: { ...pruned, spool_files }, text: () => removalView(removals, apply) };
  },
});
