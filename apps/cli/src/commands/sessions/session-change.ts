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
    run: async ({ session }, { client }) => ({ data: await client.updateSession({ session_id: session, ...change }) }),
  });
}
