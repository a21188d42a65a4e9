import { isatty } from "node:tty";
import { carryOn } from "@agent-continuity/capture/handoff/failover/failover";
import { orderOf } from "@agent-continuity/capture/handoff/failover/line-up";
import { nextAgent, waitFor } from "@agent-continuity/capture/handoff/failover/next-agent";
import { newTask } from "@agent-continuity/capture/handoff/find-task";
import { ContinuityError } from "@agent-continuity/core/errors";
import { type Command, defineCommand, type Values } from "../../command.ts";
import type { Context } from "../../context.ts";
import { option, optionalArgument } from "../../parameters.ts";
import { readOptionalText, textParameters } from "../../text-input.ts";
import { agentArgs, agentChoice, agentParameters, assertRecording, onlookerOf } from "./agent-run.ts";
import { askForTask, askWhichAgents } from "./questions.ts";
import { hasPerson } from "./terminal.ts";

/** Some agents take their first prompt only as an argument, of which Linux allows 128 KiB. */
const MAX_TASK_BYTES = 100_000;

export const command: Command = defineCommand({
  summary: "Start a new task with an agent, and move it to the next at a usage limit",
  details:
    "It makes a session, starts the first agent in this folder, and records its work. It needs no `install`. " +
    "No agent is told to skip its permission prompts, unless you put that in `agents.NAME.args`.",
  forPeople: true,
  parameters: {
    task: optionalArgument(option("TEXT", "What to do. Without it, a terminal asks, and a pipe is read")),
    ...agentParameters,
    inputFile: option("F", "Read the task from a file"),
    encoding: textParameters.encoding,
    agentArgs,
  },
  examples: [
    'agent-continuity start --with claude,codex,copilot "Add discount codes"',
    "agent-continuity start --with claude,codex --headless --wait --input-file task.md",
  ],
  async run({ task, inputFile, encoding, with: named, ...options }, context) {
    assertRecording(context);
    const choice = agentChoice(named ?? (await askWhichAgents(context)), options, context);
    const { client, cwd, home } = context;
    // Before the task is asked for, so that nobody types one in vain.
    const first = choice.endsAtLimit && nextAgent(orderOf(home, choice.agents), choice.wait);
    const text = await textOf({ text: task, inputFile, encoding }, context);
    const onlooker = onlookerOf(context, choice);
    // The session is made only when an agent can start, since until then the task would be in no transcript.
    if (first) await waitFor(first, onlooker.warn);
    const request = { ...choice, cwd, text, apply: false, force: false, dryRun: false };
    process.exitCode = await carryOn(await newTask(client, cwd, text), request, onlooker);
  },
});

type Sources = Omit<Values<typeof textParameters>, "input">;

async function textOf(sources: Sources, context: Context): Promise<string> {
  const isPiped = sources.text === undefined && sources.inputFile === undefined && !isatty(0);
  const given = await readOptionalText({ ...sources, input: isPiped ? "-" : undefined });
  const text = (given ?? (hasPerson(context) ? await askForTask() : "")).trim();
  if (text === "") {
    throw new ContinuityError("invalid_input", "The task is missing.", { hint: "Give it as TEXT, in quotes." });
  }
  if (Buffer.byteLength(text) <= MAX_TASK_BYTES) return text;
  throw new ContinuityError("limit_exceeded", `The task is over the limit of ${MAX_TASK_BYTES / 1000} kB.`, {
    hint: "Put it in a file, and tell the agent to read that.",
  });
}
