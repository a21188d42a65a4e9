import { namesWith, requireAgent } from "@agent-continuity/agents/agents";
import {
  CONTINUE_BUDGET_TOKENS,
  type Continuation,
  planContinuation,
} from "@agent-continuity/capture/handoff/plan-continuation";
import { commandOf, runContinuation } from "@agent-continuity/capture/handoff/run-continuation";
import { forTerminal } from "@agent-continuity/core/text/terminal";
import { type Command, defineCommand, type Outcome } from "../../command.ts";
import { branchOption, id } from "../../id-parameters.ts";
import { afterDashes, flag, integer, option, optionalArgument, required } from "../../parameters.ts";
import { appliedLines, placeLabel, sessionLabel } from "./sentences.ts";

export const command: Command = defineCommand({
  summary: "Carry a task on with another agent",
  details:
    "It looks at this repository's transcripts too, so it needs no `install`. It takes the lease, starts the agent " +
    "with the resume packet in the task's own work tree, folder and git branch, and records its work in the same session.",
  parameters: {
    session: optionalArgument(id("sess", "By default the one just stopped or handed over here, else the latest")),
    with: required(option("AGENT", namesWith("launcher"))),
    branch: branchOption,
    apply: flag("First bring the recorded commits and changes into this clone"),
    worktree: option("DIR", "Apply them in a new work tree, and leave this one alone"),
    force: flag("Take the lease from whoever is working on the branch"),
    dryRun: flag("Show the command and the packet; take no lease, and change no file"),
    budgetTokens: integer("N", `The packet's budget (${CONTINUE_BUDGET_TOKENS})`),
    agentArgs: afterDashes("ARGUMENT", "For the agent"),
  },
  examples: [
    "agent-continuity continue --with codex",
    "agent-continuity continue SESS --with claude --apply",
    "agent-continuity continue --with codex -- exec --json",
  ],
  async run({ session, with: agentName, ...options }, context) {
    const agent = requireAgent(agentName, "launcher");
    const { client, cwd } = context;
    const warn = (message: string) => context.warn(message);
    const plan = await planContinuation(client, { ...options, sessionId: session, agent, cwd, warn });
    if (options.dryRun) return preview(context.home, plan);

    for (const line of announcement(plan, false)) warn(line);
    process.exitCode = await runContinuation(plan.client, plan, warn);
    return undefined;
  },
});

function announcement(plan: Continuation, dryRun: boolean): string[] {
  const where = plan.place ? ` in ${placeLabel(plan.place)}` : "";
  return [
    `${dryRun ? "Would continue" : "Continuing"} ${sessionLabel(plan)} with ${plan.agent.title}${where}.`,
    ...appliedLines(plan.applied, dryRun),
  ];
}

async function preview(home: string, plan: Continuation): Promise<Outcome> {
  const { session_id, branch_id, session, reason, agent, cwd, applied, packet } = plan;
  const { argv, line } = await commandOf(home, plan);
  const lines = [...announcement(plan, true), `Would run: ${line}`];
  return {
    data: {
      session_id,
      branch_id,
      title: session.title,
      reason,
      agent: agent.name,
      cwd,
      ...plan.place,
      command: argv,
      packet,
      work: applied,
    },
    text: () => forTerminal(`${lines.join("\n")}\n\n${packet}`),
  };
}
