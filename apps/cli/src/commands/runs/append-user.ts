import { type Command, defineCommand } from "../../command.ts";
import { readText, textParameters } from "../../text-input.ts";
import { append, runParameters } from "./append.ts";

export const command: Command = defineCommand({
  summary: "Record what the user said",
  parameters: { ...runParameters, ...textParameters },
  examples: ['agent-continuity append-user run_9c1e --text "The total ignores the discount"'],
  run: async (values, context) => append(values, [{ type: "message.user", text: await readText(values) }], context),
});
