import { type Command, defineCommand } from "../../command.ts";
import { flag, option, required } from "../../parameters.ts";
import { projectOption } from "../../project-parameter.ts";

export const command: Command = defineCommand({
  summary: "Start a session for a task",
  parameters: {
    title: required(option("T", "What the task is")),
    project: projectOption("A name or a clone URL; by default this repository"),
    private: flag("Keep it to yourself until you share it or hand it off"),
  },
  examples: ['agent-continuity create --title "Fix the cart total"'],
  async run({ title, project, private: isPrivate }, { client }) {
    return {
      data: await client.durable.createSession({ title, project, visibility: isPrivate ? "private" : undefined }),
    };
  },
});
