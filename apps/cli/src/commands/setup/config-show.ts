import { type Command, defineCommand } from "../../command.ts";
import { allSettings } from "./all-settings.ts";

export const command: Command = defineCommand({
  summary: "Show the settings that hold here",
  parameters: {},
  examples: ["agent-continuity config show --format text"],
  run: async (_values, context) => ({ data: await allSettings(context) }),
});
