import type { AgentWith } from "@agent-continuity/agents/agent";
import { findAgent, namesWith, requireAgent } from "@agent-continuity/agents/agents";
import { runWrapped } from "@agent-continuity/capture/live/wrapped/run-wrapped";
import { ContinuityError } from "@agent-continuity/core/errors";
import { agentOption } from "../../agent-parameter.ts";
import { type Command, defineCommand, type Values } from "../../command.ts";
import type { Context } from "../../context.ts";
import { branchOption, id } from "../../id-parameters.ts";
import { afterDashes, flag, integer, option, required } from "../../parameters.ts";
import { readText, textParameters } from "../../text-input.ts";

const parameters = {
  sessionId: required(id("sess")),
  branch: branchOption,
  model: option("M", "The model, for the record"),
  ...textParameters,
  resume: flag("Put the resume packet before the text"),
  budgetTokens: integer("N", "The packet's budget (1600)"),
  command: afterDashes("COMMAND", "It gets the text on standard input"),
};

const DETAILS = "Output, signals and the exit code pass through. A store that is down never stops the command.";

export const runWrapper: Command = defineCommand({
  summary: "Run any command as a run of a session, and record its output as the reply",
  details: `${DETAILS} With no command, or only options, it runs ${namesWith("stream")} headless, as --agent says.`,
  parameters: { agent: required(agentOption("The agent's name")), ...parameters },
  examples: ['agent-continuity-run --session-id SESS --agent my-bot --text "Fix the cart" --resume -- ./bot.py'],
  run(values, context) {
    if (hasProgram(values) || !findAgent(values.agent)) return wrap(values, context, values.agent);
    return wrapAgent(values, context, values.agent, requireAgent(values.agent, "stream"));
  },
});

export function agentWrapper(agent: AgentWith<"stream">): Command {
  return defineCommand({
    summary: `Run ${agent.title} as a run of a session, and record its messages and tool calls`,
    details: `${DETAILS} With no command, or only options, it runs ${agent.executable} headless with its JSON stream.`,
    parameters: { agent: agentOption(`The name to record (${agent.name})`), ...parameters },
    examples: [`agent-continuity-${agent.name} --session-id SESS --text "Fix the cart" --resume`],
    run: (values, context) => wrapAgent(values, context, values.agent ?? agent.name, agent),
  });
}

type Given = Values<typeof parameters>;

function hasProgram({ command }: Given): boolean {
  return command[0]?.startsWith("-") === false;
}

async function wrapAgent(values: Given, context: Context, agentName: string, agent: AgentWith<"stream">) {
  const start = hasProgram(values) ? [] : [agent.executable, ...(await agent.stream()).args];
  await wrap({ ...values, command: [...start, ...values.command] }, context, agentName, agent);
}

async function wrap(values: Given, context: Context, agentName: string, streamOf?: AgentWith<"stream">) {
  const { sessionId, branch, model, resume, budgetTokens } = values;
  const [program, ...args] = values.command;
  if (!program) {
    throw new ContinuityError("invalid_input", "The command to run is missing.", { hint: "Give it after --." });
  }
  const text = await readText(values);
  // Writes can wait in the spool while the daemon starts. A packet cannot.
  const client = context.connect({ waitForDaemon: resume });
  process.exitCode = await runWrapped(client, {
    sessionId,
    branch,
    agentName,
    streamOf,
    model,
    text,
    resume: resume ? { budgetTokens } : undefined,
    command: [program, ...args],
    cwd: context.cwd,
    warn: (message) => context.warn(message),
  });
}
