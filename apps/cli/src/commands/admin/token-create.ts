import { allowsMore } from "@agent-continuity/core/session/access";
import { normaliseProject } from "@agent-continuity/workspace/project-name";
import { type Command, defineCommand } from "../../command.ts";
import { choice, integer, option, repeated, required } from "../../parameters.ts";
import { fields } from "../../views/fields.ts";

export const command: Command = defineCommand({
  summary: "Make a token for a user",
  details:
    "The token is shown only this once. Make the first admin's with AGENT_CONTINUITY_DATABASE_URL set to the server's database; after that, an admin who has logged in can run all admin commands from anywhere.",
  parameters: {
    user: required(option("U", "Whose it is; a new name makes a new user")),
    role: required(choice("R", "What it may do", ["reader", "writer", "admin"])),
    project: repeated("P", "Limit it to this project, by name or clone URL; by default it is for every project"),
    expiresDays: integer("N", "Let it expire after this many days"),
  },
  examples: ["agent-continuity admin token-create --user ana --role writer --project git@github.com:acme/shop.git"],
  async run({ user, role, project, expiresDays }, context) {
    const projects = project.length > 0 ? project.map(normaliseProject) : undefined;
    const { users } = await context.client.listUsers();
    const data = await context.client.createToken({ user, role, projects, expires_days: expiresDays });
    if (context.client.store.address === "embedded") {
      context.warn(
        "Warning: this token is for the embedded store. For a server's, set AGENT_CONTINUITY_DATABASE_URL or log in first.",
      );
    }
    if (users.some((each) => each.user === data.user && each.tokens.some((older) => allowsMore(older, data)))) {
      context.warn(
        `Warning: an older token of ${data.user} allows more, and still works. \`admin user-set\` changes all of them.`,
      );
    }
    return { data, text: () => `${fields(data)}\n\nThe token will not be shown again.` };
  },
});
