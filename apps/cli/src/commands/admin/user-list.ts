import type { UserView } from "@agent-continuity/core/wire/admin";
import { type Command, defineCommand } from "../../command.ts";
import { clip, table } from "../../views/table.ts";

export const command: Command = defineCommand({
  summary: "List the users, with their roles, projects and working tokens",
  parameters: {},
  examples: ["agent-continuity admin user-list --format text"],
  async run(_values, { client }) {
    const data = await client.listUsers();
    return { data, text: () => userTable(data.users) };
  },
});

export function userTable(users: UserView[]): string {
  const rows = users.map(({ user, role, projects, tokens }) =>
    role === null ? [user, "disabled", null, 0] : [user, role, clip(projects?.join(", ") ?? "all"), tokens.length],
  );
  return table(["USER", "ROLE", "PROJECTS", "TOKENS"], rows, "No users.");
}
