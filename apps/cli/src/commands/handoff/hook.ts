import { namesWith } from "@agent-continuity/agents/agents";
import { runHook } from "@agent-continuity/capture/live/hook/run-hook";
import { type Command, defineCommand } from "../../command.ts";
import { argument, option } from "../../parameters.ts";

export const command: Command = defineCommand({
  summary: "Take an agent's hook event on standard input; `install` sets this up",
  details: "It wakes the process that records the transcript, may print context for the agent, and always exits 0.",
  parameters: { agent: argument(option("AGENT", namesWith("hooks"))) },
  examples: ["agent-continuity hook claude < payload.json"],
  run: ({ agent }, { home, globals: { server, local } }) => runHook(agent, { home, server, local }),
});
