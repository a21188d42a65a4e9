import { type Command, defineCommand } from "../../command.ts";
import { choice } from "../../parameters.ts";
import { readText, textParameters } from "../../text-input.ts";
import { append, runParameters } from "./append.ts";

export const command: Command = defineCommand({
  summary: "Record the agent's reply",
  parameters: {
    ...runParameters,
    ...textParameters,
    status: choice("S", "Whether the reply is whole", ["completed", "partial"]),
  },
  examples: ["agent-continuity append-assistant run_9c1e --input-file reply.md"],
  async run(values, context) {
    return append(
      values,
      [{ type: "message.assistant", text: await readText(values), status: values.status }],
      context,
    );
  },
});
