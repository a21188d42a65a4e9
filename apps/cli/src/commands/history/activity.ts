import { type Command, defineCommand } from "../../command.ts";
import { parseWhen } from "../../frame/when.ts";
import { activityIn } from "../../history/activity.ts";
import { activityText } from "../../history/activity-text.ts";
import { integer, option } from "../../parameters.ts";
import { projectFilter } from "../../project-filter.ts";
import { storesInView } from "../../stores-in-view.ts";
import { whenOption } from "../../when-parameter.ts";

export const command: Command = defineCommand({
  summary: "Show who worked on what, what waits for whom, and the tokens used",
  details:
    "It starts with yesterday unless you give --since, and the text can be pasted into a stand-up. " +
    "A cost is shown only where the agent reported one.",
  forPeople: true,
  parameters: {
    since: whenOption("From when"),
    user: option("U", "Only what this user did"),
    project: projectFilter("Only in this project: a name or a clone URL"),
    limit: integer("N", "List at most this many sessions, up to 1000; by default 200"),
  },
  examples: ["agent-continuity activity", "agent-continuity activity --since 7d --user alice --format text"],
  async run({ since = parseWhen("yesterday", "--since"), ...filters }, context) {
    const data = await activityIn(await storesInView(context), { since, ...filters });
    return { data, text: () => activityText(data) };
  },
});
