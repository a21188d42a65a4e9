import { type Command, defineCommand } from "../../command.ts";
import { blameReport } from "../../history/blame-report.ts";
import { blameText } from "../../history/blame-text.ts";
import { option, optionalArgument } from "../../parameters.ts";
import { projectFilter } from "../../project-filter.ts";
import { storesInView } from "../../stores-in-view.ts";

export const command: Command = defineCommand({
  summary: "Show the session, person, agent and request behind each line of a file",
  details:
    "It matches what agents wrote, so it holds in any clone after a commit, a rebase or a squash. " +
    "A line that a person typed is unknown.",
  forPeople: true,
  parameters: {
    target: optionalArgument(option("FILE[:LINE]", "The file, and one line of it or a range such as 10-20")),
    commit: option("REV", "Show the lines that this commit brought, and so the sessions behind it"),
    project: projectFilter("Look in this project, and not in the file's own: a name or a clone URL"),
  },
  examples: ["agent-continuity blame src/cart.ts:42", "agent-continuity blame --commit HEAD --format text"],
  async run(question, context) {
    const data = await blameReport(await storesInView(context), context, question);
    return { data, text: () => blameText(data) };
  },
});
