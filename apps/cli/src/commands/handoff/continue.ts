import { againCommand } from "@agent-continuity/capture/handoff/failover/again";
import { type CarryOnRequest, carryOn } from "@agent-continuity/capture/handoff/failover/failover";
import { orderOf } from "@agent-continuity/capture/handoff/failover/line-up";
import { nextAgent } from "@agent-continuity/capture/handoff/failover/next-agent";
import { findTask, type Task } from "@agent-continuity/capture/handoff/find-task";
import { commandOf } from "@agent-continuity/capture/handoff/launch-of";
import { CONTINUE_BUDGET_TOKENS, planContinuation } from "@agent-continuity/capture/handoff/plan-continuation";
import { forTerminal } from "@agent-continuity/core/text/terminal";
import { type Command, defineCommand, type Outcome } from "../../command.ts";
import type { Context } from "../../context.ts";
import { branchOption, id } from "../../id-parameters.ts";
import { flag, integer, option, optionalArgument } from "../../parameters.ts";
import { agentArgs, agentChoice, agentParameters, announcement, onlookerOf } from "./agent-run.ts";
import { askWhichAgents, askWhichTask } from "./questions.ts";
import { hasPerson } from "./terminal.ts";

export const command: Command = defineCommand({
  summary: "Carry a task on with another agent",
  details:
    "It looks at this repository's transcripts too, so it needs no `install`. It takes the lease, starts the agent " +
    "with the resume packet in the task's own work tree, folder and git branch, and records its work in the same session.",
  forPeople: true,
  parameters: {
    session: optionalArgument(id("sess", "By default the one just stopped or handed over here, else the latest")),
    ...agentParameters,
    branch: branchOption,
    apply: flag("First bring the recorded commits and changes into this clone"),
    worktree: option("DIR", "Apply them in a new work tree, and leave this one alone"),
    force: flag("Take the lease from whoever is working on the branch"),
    dryRun: flag("Show the command and the packet; take no lease, and change no file"),
    budgetTokens: integer("N", `The packet's budget (${CONTINUE_BUDGET_TOKENS})`),
    agentArgs,
  },
  examples: [
    "agent-continuity continue --with codex",
    "agent-continuity continue --with codex,gemini,claude --headless --wait",
    "agent-continuity continue SESS --with claude --apply",
    "agent-continuity continue --with codex -- exec --json",
  ],
  async run({ session, with: named, ...options }, context) {
    const { client, cwd } = context;
    const given = named && agentChoice(named, options, context);
    const task = await findTask(client, cwd, session, hasPerson(context) ? askWhichTask(context) : undefined);
    // Asked only now that the task is recorded, and with it the limit that stopped it.
    const choice = given ?? agentChoice(await askWhichAgents(context), options, context);
    const request = { ...options, ...choice, cwd };
    if (options.dryRun) return preview(task, request, context);
    process.exitCode = await carryOn(task, request, onlookerOf(context, choice));
    return undefined;
  },
});

async function preview(task: Task, request: CarryOnRequest, context: Context): Promise<Outcome> {
  const { agents, endsAtLimit, wait } = request;
  const again = againCommand(task.session_id, { ...request, wait: true });
  const agent = endsAtLimit ? nextAgent(orderOf(context.home, agents), wait, again).agent : agents[0];
  const plan = await planContinuation(task, { ...request, agent, warn: (message) => context.warn(message) });
  const { session_id, branch_id, session, reason, cwd, applied, packet } = plan;
  const { argv, line } = await commandOf(plan, request);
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
