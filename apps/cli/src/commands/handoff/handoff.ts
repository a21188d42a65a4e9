import { handOff } from "@agent-continuity/capture/handoff/hand-off";
import { forTerminal } from "@agent-continuity/core/text/terminal";
import { type Command, defineCommand } from "../../command.ts";
import { branchOption, id } from "../../id-parameters.ts";
import { option, optionalArgument } from "../../parameters.ts";
import { recordedLines, sessionLabel } from "./sentences.ts";

export const command: Command = defineCommand({
  summary: "Hand a task over, with its unpushed commits and uncommitted changes",
  details: "It touches neither your files nor your index. A file that holds a secret is left out, and named.",
  parameters: {
    session: optionalArgument(id("sess", "By default the one just stopped or handed over here, else the latest")),
    branch: branchOption,
    to: option("USER", "Who should take it; by default anyone in the project"),
    note: option("N", "What they should know"),
  },
  examples: ['agent-continuity handoff --to bob --note "The rounding test still fails"'],
  async run({ session: sessionId, ...options }, context) {
    const { client, cwd } = context;
    const handed = await handOff(client, { ...options, sessionId, cwd, warn: (message) => context.warn(message) });
    const { session, reason, work } = handed;
    const next = `agent-continuity continue ${session.session_id} --with AGENT${work?.sha256 ? " --apply" : ""}`;
    const lines = [
      `Handed ${sessionLabel(handed)} over${options.to ? ` to ${options.to}` : ""}.`,
      ...recordedLines(work),
      `To take it up: ${next}`,
    ];
    return { data: { ...session, reason, work, next }, text: () => forTerminal(lines.join("\n")) };
  },
});
