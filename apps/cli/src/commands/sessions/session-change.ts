import type { Input } from "@agent-continuity/core/wire/contract";
import { type Command, defineCommand } from "../../command.ts";
import { anyBranchOption, sessionArgument } from "../../id-parameters.ts";

/** A command that makes one fixed change to a session. */
export function sessionChange(
  name: string,
  summary: string,
  change: Omit<Input<"updateSession">, "session_id">,
): Command {
  return defineCommand({
    summary,
    parameters: { session: sessionArgument, branch: anyBranchOption },
    examples: [`agent-continuity ${name} sess_4f2a`],
    async run({ session }, context) {
      const { client } = context;
      const data = await client.updateSession({ session_id: session, ...change });
      if (
        change.visibility === "project" &&
        client.store.kind === "local" &&
        context.connect({}).store.kind === "remote"
      ) {
        context.warn(`It is kept on this machine, so nobody else sees it until: agent-continuity push ${session}`);
      }
      return { data };
    },
  });
}
