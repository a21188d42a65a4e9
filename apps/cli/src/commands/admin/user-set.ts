import { ContinuityError } from "@agent-continuity/core/errors";
import { normaliseProject } from "@agent-continuity/workspace/project-name";
import { type Command, defineCommand } from "../../command.ts";
import { argument, choice, flag, option, repeated } from "../../parameters.ts";
import { userTable } from "./user-list.ts";

export const command: Command = defineCommand({
  summary: "Change a user's role or projects, on the tokens that they already have",
  details:
    "What you do not name stays as it is. No token is left with more than this allows. A token that allows less than another of theirs gains nothing.",
  parameters: {
    user: argument(option("U", "The user")),
    role: choice("R", "What they may do", ["reader", "writer", "admin"]),
    project: repeated("P", "Limit them to this project, by name or clone URL"),
    allProjects: flag("Let them into every project"),
  },
  examples: ["agent-continuity admin user-set ben --role reader --project github.com/acme/shop"],
  async run({ user, role, project, allProjects }, { client }) {
    const named = project.length > 0 ? project.map(normaliseProject) : undefined;
    if (named && allProjects) throw new ContinuityError("invalid_input", "Give --project or --all-projects, not both.");
    if (!role && !named && !allProjects) {
      throw new ContinuityError("invalid_input", "Say what to change, with --role, --project or --all-projects.");
    }
    const data = await client.setUser({ user, role, projects: allProjects ? null : named });
    return { data, text: () => userTable([data]) };
  },
});
