import type { TokenView } from "@agent-continuity/core/wire/admin";
import { type Command, defineCommand } from "../../command.ts";
import { shortId } from "../../views/session.ts";
import { clip, table } from "../../views/table.ts";
import { relativeTime } from "../../views/time.ts";

export const command: Command = defineCommand({
  summary: "List the tokens, without their secrets",
  parameters: {},
  examples: ["agent-continuity admin token-list --format text"],
  async run(_values, { client }) {
    const data = await client.listTokens();
    const headings = ["TOKEN", "USER", "ROLE", "PROJECTS", "MADE", "EXPIRES", "REVOKED"];
    return { data, text: () => table(headings, data.tokens.map(rowOf), "No tokens.") };
  },
});

function rowOf({ token_id, user, role, projects, created_at, expires_at, revoked_at }: TokenView) {
  const times = [created_at, expires_at, revoked_at].map((time) => time && relativeTime(time));
  return [shortId(token_id), user, role, clip(projects?.join(", ") ?? "all"), ...times];
}
