import { handOff } from "@agent-continuity/capture/handoff/hand-off";
import { forTerminal } from "@agent-continuity/core/text/terminal";
import { type Command, defineCommand } from "../../command.ts";
import { branchOption, id } from "../../id-parameters.ts";
import { flag, option, optionalArgument, repeated } from "../../parameters.ts";
import { filesLeftOut, sentLines, sessionLabel } from "./sentences.ts";

export const command: Command = defineCommand({
  summary: "Hand a task over, with its unpushed commits and uncommitted changes",
  details:
    "It takes the work from the task's own work tree and git branch, and touches neither your files nor your index. " +
    "It lists the files that it sends, and those that it leaves out, such as credentials.",
  forPeople: true,
  parameters: {
    session: optionalArgument(id("sess", "By default the one just stopped or handed over here, else the latest")),
    branch: branchOption,
    to: option("USER", "Who should take it; by default anyone in the project"),
    note: option("N", "What they should know"),
    include: repeated("PATH", "Send this file though it is ignored or a credential, or this ignored folder"),
    exclude: repeated("PATH", "Leave this file or folder out, now and at later turns"),
    force: flag("Send what is checked out, though it did not grow from the task's latest work"),
    dryRun: flag("List what would be sent; send no file, and hand nothing over"),
  },
  examples: [
    'agent-continuity handoff --to bob --note "The rounding test still fails"',
    "agent-continuity handoff --dry-run --exclude notes --format text",
  ],
  async run({ session: sessionId, ...options }, context) {
    const { cwd } = context;
    const { to, dryRun } = options;
    const handed = await handOff(context.connect({}), {
      ...options,
      sessionId,
      cwd,
      warn: (message) => context.warn(message),
    });
    const { session, reason, sent, movedTo } = handed;
    const next = `agent-continuity continue ${session.session_id} --with AGENT${sent?.needsApply ? " --apply" : ""}`;
    const lines = [
      `${dryRun ? "Would hand" : "Handed"} ${sessionLabel(handed)} over${to ? ` to ${to}` : ""}.`,
      ...(movedTo
        ? [`Its conversation and earlier work ${dryRun ? "would move" : "moved"} from this machine to ${movedTo}.`]
        : []),
      ...sentLines(sent, dryRun),
      ...(dryRun ? [] : [`To take it up: ${next}`]),
    ];
    const files = { sent_files: sent?.files ?? [], left_out: sent ? filesLeftOut(sent) : [] };
    return {
      data: {
        ...session,
        ...sent?.from,
        reason,
        dry_run: dryRun,
        moves_to: movedTo ?? null,
        work: sent?.work ?? null,
        ...files,
        next,
      },
      text: () => forTerminal(lines.join("\n")),
    };
  },
});
