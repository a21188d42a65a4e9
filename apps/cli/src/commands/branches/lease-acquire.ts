import { agentOption } from "../../agent-parameter.ts";
import { type Command, defineCommand } from "../../command.ts";
import { branchArgument, sessionArgument } from "../../id-parameters.ts";
import { flag, integer, required } from "../../parameters.ts";

export const command: Command = defineCommand({
  summary: "Keep other writers off a branch",
  details: "The holder is you and the agent that you name. Its writes renew the lease; anyone else's get exit code 4.",
  parameters: {
    session: sessionArgument,
    branch: branchArgument,
    agent: required(agentOption("The agent that will write")),
    ttlSeconds: integer("N", "How long it lasts without a write; by default 1800"),
    force: flag("Take it from its holder, whose runs can then never write here again"),
  },
  examples: ["agent-continuity lease-acquire sess_4f2a main --agent codex"],
  async run({ session, ttlSeconds, ...lease }, { client }) {
    return { data: await client.acquireLease({ session_id: session, ttl_seconds: ttlSeconds, ...lease }) };
  },
});
