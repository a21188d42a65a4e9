import { type Command, defineCommand } from "../../command.ts";
import { EXIT_CODES } from "../../frame/failure.ts";

export const command: Command = defineCommand({
  summary: "Make every projection again from the log, while the store is in use",
  parameters: {},
  examples: ["agent-continuity admin rebuild"],
  async run(_values, context) {
    const { client } = context;
    context.progress("Rebuilding…");
    const data = await client.rebuild();
    return { data, exitCode: data.failed.length === 0 ? 0 : EXIT_CODES.integrity_failure };
  },
});
