import { setPaused } from "@agent-continuity/capture/setup/install/change-consent";
import { type Command, defineCommand } from "../../command.ts";

export const command: Command = defineCommand({
  summary: "Stop capturing, in every repository",
  details: "What is said during a pause stays out, even after capture resumes.",
  parameters: {},
  examples: ["agent-continuity capture pause"],
  async run(_values, { home }) {
    return { data: { paused: true, changed: setPaused(home, true) }, text: () => "Capture is paused." };
  },
});
