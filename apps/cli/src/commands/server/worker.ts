import { type Command, defineCommand } from "../../command.ts";
import { becomeServer } from "./become-server.ts";

export const command: Command = defineCommand({
  summary: "Run the team's background jobs",
  details:
    "It reads AGENT_CONTINUITY_DATABASE_URL (or else DATABASE_URL) and REDIS_URL, migrates the database, and logs JSON lines. Any number may run at once.",
  parameters: {},
  examples: ["DATABASE_URL=postgres://localhost/continuity REDIS_URL=redis://localhost agent-continuity worker"],
  run: (_values, context) => becomeServer(["worker"], context),
});
