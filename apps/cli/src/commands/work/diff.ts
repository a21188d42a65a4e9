import { fetchWork, noWork, requireRepository } from "@agent-continuity/capture/work/bring-work";
import { forTerminal } from "@agent-continuity/core/text/terminal";
import { diffWork } from "@agent-continuity/workspace/diff-work";
import { type Command, defineCommand } from "../../command.ts";
import { branchOption, sessionArgument } from "../../id-parameters.ts";
import { atOption } from "./at-option.ts";

export const command: Command = defineCommand({
  summary: "Show recorded work as a diff against its base commit",
  details: "Run it in a clone of the task's repository. It changes nothing there. `--format text` is a unified diff.",
  forPeople: true,
  parameters: { session: sessionArgument, branch: branchOption, at: atOption },
  examples: ["agent-continuity work diff sess_3f9a --format text"],
  async run({ session: session_id, branch, at }, context) {
    const repository = requireRepository(context.cwd);
    const work = await fetchWork(context.client, { session_id, branch, at });
    if (work === null) throw noWork();
    const { position, author, git_branch, withheld_files } = work.state;
    const compared = await diffWork(repository, work);
    if (context.globals.format === "json") {
      return {
        data: { session_id, position, author, git_branch, withheld_files, ...compared, diff: compared.diff.toString() },
      };
    }
    // For `git apply` every byte counts, blanks at the end too.
    process.stdout.write(process.stdout.isTTY ? forTerminal(compared.diff.toString()) : compared.diff);
    return undefined;
  },
});
