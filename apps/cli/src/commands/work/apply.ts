import { branchState } from "@agent-continuity/capture/work/leases";
import { bringWork, noWork, requireRepository } from "@agent-continuity/capture/work/bring-work";
import { readHistory } from "@agent-continuity/capture/work/history";
import { ContinuityError } from "@agent-continuity/core/errors";
import { forTerminal } from "@agent-continuity/core/text/terminal";
import { type Command, defineCommand } from "../../command.ts";
import { branchOption, sessionArgument } from "../../id-parameters.ts";
import { flag, option } from "../../parameters.ts";
import { appliedLines } from "../handoff/sentences.ts";
import { atOption } from "./at-option.ts";

export const command: Command = defineCommand({
  summary: "Bring recorded work into this clone, and start no agent",
  details: "It takes no lease and writes nothing to the store, so a reader may use it too.",
  forPeople: true,
  parameters: {
    session: sessionArgument,
    branch: branchOption,
    at: atOption,
    worktree: option("DIR", "Put it in a new work tree, and leave this one alone"),
    merge: flag("Keep this tree's own changes, and merge the work with them"),
    dryRun: flag("Say what would change, and change nothing"),
  },
  examples: [
    "agent-continuity work apply sess_3f9a",
    "agent-continuity work apply sess_3f9a --at 42 --worktree ../review",
  ],
  async run({ session, branch, ...delivery }, { client, cwd }) {
    if (delivery.merge && delivery.worktree !== undefined) {
      throw new ContinuityError(
        "invalid_input",
        "A new work tree has nothing to merge with: give --merge or --worktree.",
      );
    }
    const repository = requireRepository(cwd);
    const history = await readHistory(client, await branchState(client, session, branch));
    const flags = [branch && ` --branch ${history.branch_id}`, delivery.at && ` --at ${delivery.at}`].filter(Boolean);
    const typed = `agent-continuity work apply ${session}${flags.join("")}`;
    const brought = await bringWork(client, history, repository, {
      ...delivery,
      command: typed,
      mergeCommand: `${typed} --merge`,
    });
    if (brought === null) throw noWork();
    return {
      data: { session_id: session, dry_run: delivery.dryRun, ...brought },
      text: () => forTerminal(appliedLines(brought, delivery.dryRun).join("\n")),
    };
  },
});
