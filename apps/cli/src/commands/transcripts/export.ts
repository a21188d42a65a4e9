import { atifLines } from "@agent-continuity/agents/export/atif";
import { markdownBlocks } from "@agent-continuity/agents/export/markdown";
import type { Client } from "@agent-continuity/client/client";
import type { LogEvent } from "@agent-continuity/core/events/event";
import { forTerminal } from "@agent-continuity/core/text/terminal";
import { type Command, defineCommand } from "../../command.ts";
import { branchOption, sessionArgument } from "../../id-parameters.ts";
import { choice, required } from "../../parameters.ts";

export const command: Command = defineCommand({
  summary: "Print a branch's whole history as Markdown or ATIF",
  details: "Markdown is for people. ATIF is the JSON that evaluation tools read, and `import` reads it back.",
  parameters: {
    session: sessionArgument,
    as: required(choice("markdown|atif", "The document's format", ["markdown", "atif"])),
    branch: branchOption,
  },
  examples: [
    "agent-continuity export SESS --as markdown > task.md",
    "agent-continuity export SESS --as atif > task.json",
  ],
  async run({ session: session_id, as, branch }, context) {
    const session = await context.client.getSession({ session_id });
    // Before anything is printed, so that an unknown branch leaves no half of a document.
    const { branch_id, head_position } = await context.client.readLog({ session_id, branch, limit: 1 });
    const events = eventsUpTo(head_position, context.client, { session_id, branch: branch_id });
    if (as === "atif") for await (const line of atifLines(session, events)) await context.print(forTerminal(line));
    else for await (const block of markdownBlocks(session, events)) await context.print(forTerminal(block));
  },
});

async function* eventsUpTo(
  head: number,
  client: Client,
  line: { session_id: string; branch: string },
): AsyncGenerator<LogEvent> {
  for (let after = 0; after < head;) {
    const { events } = await client.readLog({ ...line, after });
    yield* events.filter(({ position }) => position <= head);
    after = events.at(-1)?.position ?? head;
  }
}
