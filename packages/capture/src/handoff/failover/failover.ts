// Moves a task from agent to agent, each time that a usage limit stops one.
import { isatty } from "node:tty";
import { ContinuityError } from "@agent-continuity/core/errors";
import { continueCommand } from "@agent-continuity/core/session/continue-command";
import { limitAdvice, limitSentence, resetClause } from "../../limit-words.ts";
import { giveUpLease } from "../../work/leases.ts";
import { findTask, type Task } from "../find-task.ts";
import { type Manner, reopeningOf } from "../launch-of.ts";
import type { Continuation, ContinueRequest } from "../continuation.ts";
import { planContinuation } from "../plan-continuation.ts";
import { runContinuation, type RunOptions, type RunResult } from "../run-continuation.ts";
import { againCommand } from "./again.ts";
import { Interruption } from "./interruption.ts";
import { orderOf, type Startable } from "./line-up.ts";
import { nextAgent, waitFor } from "./next-agent.ts";
import type { AgentOrder, NamedAgent } from "./agent-order.ts";

/** The person, or the log, that the run speaks to. */
export interface Onlooker extends Pick<RunOptions, "warn" | "restoreTerminal"> {
  announce(plan: Continuation): void;
  /** Gives the person a moment to stay with the agent that stopped. Only in a terminal. */
  countDown?: ((stopped: Startable, signal: AbortSignal) => Promise<"go" | "stay">) | undefined;
}

export interface CarryOnRequest extends Omit<ContinueRequest, "agent" | "warn">, Manner {
  /** Installed, and in the user's order of preference. */
  agents: [Startable, ...Startable[]];
  /** When all are at their limits, wait for the first reset. */
  wait: boolean;
}

/** Runs the task until an agent ends for any other reason than a limit, and gives that agent's exit code. */
export async function carryOn(task: Task, request: CarryOnRequest, onlooker: Onlooker): Promise<number> {
  if (!request.endsAtLimit) return runAlone(task, request, onlooker);
  const failover = new Failover(task, request, onlooker);
  return failover.run().finally(() => failover.close());
}

async function runAlone(task: Task, request: CarryOnRequest, onlooker: Onlooker): Promise<number> {
  const [agent] = request.agents;
  const plan = await planContinuation(task, { ...request, agent, warn: onlooker.warn });
  onlooker.announce(plan);
  const { exit, limit } = await runContinuation(plan, { ...request, ...onlooker });
  if (limit) onlooker.warn(limitAdvice(agent.title, limit.resets_at, plan.session_id));
  return exit.code;
}

class Failover {
  readonly #onlooker: Onlooker;
  readonly #order: AgentOrder<Startable>;
  readonly #interruption = new Interruption();
  #task: Task;
  #request: CarryOnRequest;

  constructor(task: Task, request: CarryOnRequest, onlooker: Onlooker) {
    this.#task = task;
    this.#request = request;
    this.#onlooker = onlooker;
    this.#order = orderOf(task.client.home, request.agents);
  }

  async run(): Promise<number> {
    const { warn, countDown } = this.#onlooker;
    for (const { agent, resetsAt } of this.#order.namedAgents) {
      if (resetsAt) warn(`${agent.title} is at its usage limit${resetClause(resetsAt)}.`);
    }
    let named = this.#nextAgent();
    this.#explainOrder(named.agent);
    for (;;) {
      await this.#awaitTurn(named);
      const plan = await this.#plan(named.agent);
      if (!plan) return this.#stop();

      this.#onlooker.announce(plan);
      const startedAtMs = Date.now();
      const result = await runContinuation(plan, { ...this.#request, ...this.#onlooker });
      const { exit, limit, wasEnded, hasWorked } = result;
      if (!limit || (!wasEnded && this.#isUsersExit(result))) return exit.code;
      const run = { resetsAt: limit.resets_at, hasWorked, durationMs: Date.now() - startedAtMs };
      this.#order.noteLimit(named, run, Date.now());
      warn(limitSentence(named.agent.title, limit.resets_at));
      if (this.#interruption.signal.aborted) return this.#stop();

      named = this.#nextAgent();
      warn(`${named.agent.title} is next.`);
      const isStaying = (await countDown?.(plan.agent, this.#interruption.signal)) === "stay";
      await this.#lookAgain(plan);
      if (isStaying) return this.#stay(plan.agent, result);
    }
  }

  close(): void {
    this.#interruption.close();
  }

  #nextAgent(): NamedAgent<Startable> {
    const again = againCommand(this.#task.session_id, { ...this.#request, wait: true });
    return nextAgent(this.#order, this.#request.wait, again);
  }

  /** An agent whose reset is unknown is tried after the others, which is not the order that the user typed. */
  #explainOrder(first: Startable): void {
    const { agents } = this.#request;
    const overtaken = agents.slice(0, agents.indexOf(first));
    for (const { agent, resetsAt } of this.#order.namedAgents) {
      if (resetsAt || !overtaken.includes(agent)) continue;
      this.#onlooker.warn(`${agent.title} met its usage limit a short while ago, so ${first.title} goes first.`);
    }
  }

  /** In a terminal a limit ends no agent, so a clean exit there is the person's. */
  #isUsersExit({ exit }: RunResult): boolean {
    return exit.signalled || exit.code === 130 || (exit.code === 0 && !this.#request.headless && isatty(0));
  }

  /** The next agent goes on where this one was. What the user asked for about the lease and the files is done. */
  async #lookAgain({ client, session_id, branch_id, cwd }: Continuation): Promise<void> {
    const settled = { apply: false, worktree: undefined, force: false, text: undefined };
    this.#request = { ...this.#request, ...settled, branch: branch_id, cwd, isSwitch: true };
    if (!this.#interruption.signal.aborted) this.#task = await findTask(client, cwd, session_id);
  }

  async #awaitTurn(named: NamedAgent<Startable>): Promise<void> {
    const { signal } = this.#interruption;
    if (named.readyAtMs <= Date.now() || signal.aborted) return;
    await waitFor(named, this.#onlooker.warn, signal);
    if (signal.aborted) return;
    const before = this.#task;
    this.#task = await findTask(before.client, this.#request.cwd, before.session_id);
    assertStillWaiting(before, this.#task);
  }

  /** Undefined if the user has interrupted by the time that the agent would start. */
  async #plan(agent: Startable): Promise<Continuation | undefined> {
    const { signal } = this.#interruption;
    if (signal.aborted) return undefined;
    const plan = await planContinuation(this.#task, { ...this.#request, agent, warn: this.#onlooker.warn });
    if (!signal.aborted) return plan;
    await giveUpLease(plan.client, plan, agent.name).catch(() => undefined);
    return undefined;
  }

  /** The person has taken the run in hand, so no limit moves it on after this. */
  async #stay(agent: Startable, { conversation: source }: RunResult): Promise<number> {
    const plan = await this.#plan(agent);
    if (!plan) return this.#stop();
    const launch = source && (await reopeningOf(plan, this.#request, source.conversationId));
    this.#onlooker.warn(`Staying with ${agent.title}. To move on later: ${continueCommand(plan.session_id)}`);
    const options = { ...this.#request, ...this.#onlooker, endsAtLimit: false };
    return (await runContinuation(plan, { ...options, reopened: launch && { source, launch } })).exit.code;
  }

  #stop(): number {
    this.#onlooker.warn(`Stopped. To carry on: ${againCommand(this.#task.session_id, this.#request)}`);
    return this.#interruption.exitCode ?? 1;
  }
}

/** Hours may have passed. An agent must not start unasked on a task that someone has since finished or taken on. */
function assertStillWaiting({ session: before }: Task, { session: after }: Task): void {
  if (!before || !after) return;
  const isSame = (["status", "agent", "user", "stop_reason"] as const).every((key) => before[key] === after[key]);
  if (isSame && before.handoff?.at === after.handoff?.at) return;
  throw new ContinuityError("conflict", "The task was carried on, handed over or closed during the wait.", {
    hint: `No agent was started. To start one all the same: ${continueCommand(after.session_id)}`,
  });
}
