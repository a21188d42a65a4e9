import { moveToServer } from "@agent-continuity/capture/ingest/two-stores";
import { ContinuityError } from "@agent-continuity/core/errors";
import { type Command, defineCommand } from "../../command.ts";
import { createContext } from "../../context.ts";
import { resolveId } from "../../id-parameters.ts";
import { argument, repeated } from "../../parameters.ts";
import { projectOption } from "../../project-parameter.ts";
import { shortId } from "../../views/session.ts";
import { table } from "../../views/table.ts";

export const command: Command = defineCommand({
  summary: "Move sessions from the embedded store to the team's server, with their hashes intact",
  details: "You become their owner there. The copies here are sealed: they can be read, and take no more writes.",
  parameters: {
    sessions: argument(repeated("SESS", "Sessions from `list --local`")),
    project: projectOption("The project to put them in; by default the one that each has"),
  },
  examples: ["agent-continuity push SESS"],
  async run({ sessions: typed, project }, context) {
    const { client: server, globals } = context;
    if (server.store.kind !== "remote") {
      throw new ContinuityError("invalid_input", "There is no server to push to.", {
        hint: "Run: agent-continuity login URL",
      });
    }
    const local = createContext({ ...globals, server: undefined, local: true });
    const ids = await Promise.all(typed.map((session) => resolveId("sess", session, local)));
    const sessions = [];
    for (const sessionId of ids) {
      context.progress(`Pushing ${sessionId}…`);
      sessions.push(await moveToServer(server, sessionId, project));
    }
    const rows = sessions.map(({ session_id, project, events, added }) => [
      shortId(session_id),
      project,
      events,
      added ? "moved" : "already there",
    ]);
    return {
      data: { server: server.store.address, sessions },
      text: () => table(["SESSION", "PROJECT", "EVENTS", "RESULT"], rows),
    };
  },
});
