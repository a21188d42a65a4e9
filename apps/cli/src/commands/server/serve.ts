import { type Command, defineCommand } from "../../command.ts";
import { option } from "../../parameters.ts";
import { becomeServer } from "./become-server.ts";

export const command: Command = defineCommand({
  summary: "Run the team's API server",
  details:
    "It reads AGENT_CONTINUITY_DATABASE_URL (or else DATABASE_URL), REDIS_URL and AGENT_CONTINUITY_RATE_LIMIT (requests a second per token; 0 for none), " +
    "migrates the database, and logs JSON lines. Any number may run at once.",
  parameters: {
    host: option("H", "The address to listen on; by default 127.0.0.1"),
    port: option("N", "By default 7411; 0 takes any free port"),
  },
  examples: ["DATABASE_URL=postgres://localhost/continuity REDIS_URL=redis://localhost agent-continuity serve"],
  run: ({ host = "", port = "" }, context) => becomeServer(["serve", `--host=${host}`, `--port=${port}`], context),
});
