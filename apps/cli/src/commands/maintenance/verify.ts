import { plural } from "@agent-continuity/core/packet/age";
import { type Command, defineCommand } from "../../command.ts";
import { EXIT_CODES } from "../../frame/failure.ts";
import { anyBranchOption, id } from "../../id-parameters.ts";
import { optionalArgument, parsed } from "../../parameters.ts";
import { shortId } from "../../views/session.ts";
import { table } from "../../views/table.ts";

export const command: Command = defineCommand({
  summary: "Recompute the hash chains from the stored bytes",
  details: "Names the position of each changed, missing or moved event, and then exits with 6.",
  parameters: {
    session: optionalArgument(id("sess", "The session; by default all that you may read")),
    expectHead: parsed(
      "HASH",
      "A head_hash from branch-list that you kept: the history must still contain it",
      (hash) => hash.toLowerCase(),
    ),
    branch: anyBranchOption,
  },
  examples: ["agent-continuity verify", "agent-continuity verify SESS --expect-head HASH"],
  async run({ session, expectHead }, { client }) {
    const data = await client.verify({ session_id: session, expect_head: expectHead });
    const rows = data.findings.map(({ session_id, branch_id, message }) => [
      session_id && shortId(session_id),
      branch_id && shortId(branch_id),
      message,
    ]);
    const valid = `Valid: ${plural(data.events, "event")} in ${plural(data.sessions, "session")}.`;
    return {
      data,
      text: () => table(["SESSION", "BRANCH", "FINDING"], rows, valid),
      exitCode: data.valid ? 0 : EXIT_CODES.integrity_failure,
    };
  },
});
