import { readEvents } from "@agent-continuity/client/read-events";
import { printableJson } from "@agent-continuity/core/text/terminal";
import { type Command, defineCommand } from "../../command.ts";
import { branchOption, sessionArgument } from "../../id-parameters.ts";
import { flag, integer } from "../../parameters.ts";
import { eventView } from "../../views/event.ts";

export const command: Command = defineCommand({
  summary: "Print a branch's events as JSON Lines, oldest first",
  details: "The events that a branch inherits from its parents are included.",
  parameters: {
    session: sessionArgument,
    branch: branchOption,
    after: integer("N", "Only the events after this position"),
    follow: flag("Keep printing new events as they arrive"),
  },
  examples: ["agent-continuity log sess_4f2a", "agent-continuity log sess_4f2a --after 120 --follow --format text"],
  async run({ session, branch, after, follow }, context) {
    const show = context.globals.format === "text" ? eventView : (event: object) => printableJson(event);
    const onOutage = ({ message }: Error) => context.progress(`${message} Trying again…`);
    for await (const events of readEvents(context.client, { session_id: session, branch, after, follow, onOutage })) {
      await context.print(events.map(show).join("\n"));
    }
  },
});
