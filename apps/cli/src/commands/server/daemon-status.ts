import { daemonStatus } from "@agent-continuity/client/daemon/daemon";
import { type Command, defineCommand } from "../../command.ts";
import { daemonChoice } from "./daemon-choice.ts";

export const command: Command = defineCommand({
  summary: "Say whether the local daemon is running, without starting it",
  parameters: {},
  examples: ["agent-continuity daemon status"],
  run: async (_values, context) => ({ data: await daemonStatus(context.home, daemonChoice(context)) }),
});
