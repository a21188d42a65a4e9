import { setPaused } from "@agent-continuity/capture/setup/install/change-consent";
import { type Command, defineCommand } from "../../command.ts";

export const command: Command = defineCommand({
  summary: "Capture again, wherever you have opted in",
  parameters: {},
  examples: ["agent-continuity capture resume"],
  async run(_values, { home }) {
    return {
      data: { paused: false, changed: setPaused(home, false) },
      text: () => "Capture is on, wherever you have opted in.",
    };
  },
});
