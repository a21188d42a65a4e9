import { stopDaemon } from "@agent-continuity/client/daemon/daemon";
import { type Command, defineCommand } from "../../command.ts";
import { daemonChoice } from "./daemon-choice.ts";

export const command: Command = defineCommand({
  summary: "Stop the local daemon, and wait until it has closed the store",
  details: "The next command that needs the store starts it again.",
  parameters: {},
  examples: ["agent-continuity daemon stop"],
  async run(_values, context) {
    const stopped = await stopDaemon(context.home, daemonChoice(context));
    return {
      data: { running: false, stopped },
      text: () => (stopped ? "The daemon has stopped." : "No daemon was running."),
    };
  },
});
