import { setTimeout as sleep } from "node:timers/promises";
import type { Dice } from "../dice.ts";
import type { History } from "../history.ts";
import type { Connection } from "./connection.ts";
import { messageText } from "./texts.ts";

export interface Branch {
  session_id: string;
  branch_id: string;
}

export interface ApiWriterOptions {
  name: string;
  connection: Connection;
  dice: Dice;
  history: History;
  /** Shared by all writers, who add their forks to it. */
  branches: Branch[];
}

/** Most work goes to the oldest few branches, so that writers meet. */
const BUSY_BRANCHES = 4;

/** An agent that appends, forks, reads and fights over leases, through the HTTP API. */
export class ApiWriter {
  readonly #options: ApiWriterOptions;
  #branch: Branch;
  #runId: string | undefined;
  #messages = 0;

  constructor(options: ApiWriterOptions) {
    this.#options = options;
    this.#branch = options.dice.pick(options.branches);
  }

  async step(): Promise<void> {
    const { dice } = this.#options;
    await sleep(dice.between(0, 40));
    if (!this.#runId) return this.#beginRun();
    const roll = dice.between(1, 100);
    if (roll <= 76) return this.#append();
    if (roll <= 82) return this.#acquireLease();
    if (roll <= 90) return this.#releaseLease();
    if (roll <= 91) return this.#fork();
    if (roll <= 96) return this.#read();
    return this.#finishRun();
  }

  async #beginRun(): Promise<void> {
    const { dice, branches, name } = this.#options;
    this.#branch = dice.pick(dice.chance(70) ? branches.slice(0, BUSY_BRANCHES) : branches);
    const run_id = dice.id("run");
    const { outcome } = await this.#call("runs", { run_id, agent: name, branch: this.#branch.branch_id });
    if (outcome === "acknowledged") this.#runId = run_id;
    else if (dice.chance(50)) await this.#acquireLease();
  }

  async #append(): Promise<void> {
    const { dice, history, name } = this.#options;
    const texts = Array.from({ length: dice.between(1, 12) }, () => messageText(name, ++this.#messages, dice));
    const events = texts.map((text) => ({
      event_id: dice.id("evt"),
      type: dice.pick(["message.user", "message.assistant"]),
      text,
    }));
    const { outcome, body } = await this.#call(`runs/${this.#runId}/events`, { events, late: dice.chance(5) });
    history.record({ writer: name, session_id: this.#branch.session_id, texts, outcome, places: body?.events });
    // A writer that was refused often tries again, as one that has not understood would.
    if (outcome === "refused" && dice.chance(50)) this.#runId = undefined;
  }

  async #finishRun(): Promise<void> {
    const event = { event_id: this.#options.dice.id("evt"), type: "run.finished", status: "completed" };
    await this.#call(`runs/${this.#runId}/events`, { events: [event] });
    this.#runId = undefined;
  }

  async #acquireLease(): Promise<void> {
    const { dice, history, name: agent } = this.#options;
    const { branch_id } = this.#branch;
    const request = { lease_id: dice.id("lease"), agent, force: dice.chance(40) };
    const { outcome, body } = await this.#call("leases", { ...request, branch: branch_id, ttl_seconds: 1 });
    // A renewal keeps the id of the lease that it renews.
    history.leases.push({ ...request, lease_id: body?.lease_id ?? request.lease_id, branch_id, outcome });
  }

  async #releaseLease(): Promise<void> {
    await this.#call("leases/release", { agent: this.#options.name, branch: this.#branch.branch_id });
  }

  async #fork(): Promise<void> {
    const { dice, history, branches } = this.#options;
    const head = await this.#readHead();
    const branch_id = dice.id("br");
    const position = head && dice.chance(50) ? dice.between(1, head) : undefined;
    const name = `fork-${branch_id.slice(-12)}`;
    const { outcome } = await this.#call("branches", { branch_id, name, branch: this.#branch.branch_id, position });
    history.forks.push({ branch_id, outcome });
    if (outcome === "acknowledged") branches.push({ ...this.#branch, branch_id });
  }

  /** `resume` saves what it folds, and so races the worker. */
  async #read(): Promise<void> {
    await (this.#options.dice.chance(30) ? this.#call(`resume?branch=${this.#branch.branch_id}`) : this.#readHead());
  }

  async #readHead(): Promise<number | undefined> {
    const { branch_id } = this.#branch;
    const { body } = await this.#call("branches");
    const head = body?.branches.find((branch: Branch) => branch.branch_id === branch_id);
    if (head) this.#options.history.heads.push({ branch_id, position: head.head_position, hash: head.head_hash });
    return head?.head_position;
  }

  #call(route: string, body?: object) {
    return this.#options.connection.call(`/v1/sessions/${this.#branch.session_id}/${route}`, body);
  }
}
