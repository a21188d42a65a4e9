// Chains a session's newer events on after its restored ones, each where its conversation stood in the backup.
import type { Fact } from "@agent-continuity/core/events/event";
import type { Branch } from "@agent-continuity/core/session/branch";
import { mainBranchId, type Session } from "@agent-continuity/core/session/session";
import { insertEvents } from "../log/event-rows.ts";
import { type Head, seal } from "../log/seal.ts";
import { storedHashAt } from "../log/stored.ts";
import type { Db } from "../schema.ts";
import type { NewerEvent, NewerHistory, Place } from "./newer-history.ts";

export interface Stock {
  db: Db;
  storeId: string;
  /** As the backup has them. */
  session: Session;
  branches: Branch[];
  /** Takes out what the backup's erasures and settings forbid. */
  censor(fact: Fact): Fact;
}

export class Graft {
  readonly #stock: Stock;
  readonly #newer: NewerHistory;
  readonly #heads: Map<string, Head>;
  readonly #branchNames: Set<string>;
  /** For each newer branch and run, the one that takes its next event. */
  readonly #hosts = new Map<string, string>();
  /** Where each newer event is now, by where it was. */
  readonly #places = new Map<string, Place>();
  #epoch: number;

  constructor(stock: Stock, newer: NewerHistory) {
    this.#stock = stock;
    this.#newer = newer;
    this.#heads = new Map(stock.branches.map((branch) => [branch.branch_id, branch]));
    this.#branchNames = new Set(stock.branches.map(({ name }) => name));
    this.#epoch = stock.session.epoch;
  }

  async addAll(events: NewerEvent[]): Promise<void> {
    const repeatedRuns = runsThatRepeat(events);
    const latest = new Map<string, Place>();
    for (const event of events) {
      const isRedundant = event.type === "run.started" && repeatedRuns.has(event.run_id);
      const place = event.twin ?? (isRedundant ? latest.get(event.branch_id) : await this.#add(event));
      if (event.twin?.run_id && event.run_id) {
        this.#hosts.set(event.branch_id, event.twin.branch_id).set(event.run_id, event.twin.run_id);
      }
      if (!place) continue;
      this.#places.set(keyOf(event), place);
      latest.set(event.branch_id, place);
    }
  }

  async #add(event: NewerEvent): Promise<Place> {
    const { db, storeId, session } = this.#stock;
    const { event_id, run_id, author_id, occurred_at, recorded_at } = event;
    const given = this.#stock.censor(await this.#newer.factOf(event));
    const { head, fact } =
      given.type === "branch.created" ? await this.#fork(event, given) : this.#follow(event, given);

    const now = recorded_at.toISOString();
    const origin = { store_id: storeId, session_id: session.session_id, author_id, epoch: ++this.#epoch, now };
    const stamp = {
      event_id,
      run_id: run_id === null ? undefined : this.#hostOf(run_id),
      at: occurred_at.toISOString(),
    };
    const sealed = seal(origin, head, fact, stamp);
    await insertEvents(db, [{ ...sealed, recorded_at: now }]);
    const { branch_id, position, hash } = sealed;
    this.#heads.set(branch_id, { branch_id, head_position: position, head_hash: hash });
    return { branch_id, position };
  }

  #follow(event: NewerEvent, fact: Fact): { head: Head; fact: Fact } {
    const belongsOnMain = fact.type.startsWith("session.") || fact.type === "erasure.applied";
    const branchId = belongsOnMain ? mainBranchId(this.#stock.session.session_id) : this.#hostOf(event.branch_id);
    const head = this.#heads.get(branchId);
    if (!head) throw new Error(`Event ${event.event_id} stands before the start of its branch.`);
    // The events that it left remainders of are sealed anew, as they are now.
    if (fact.type === "erasure.applied") return { head, fact: { ...fact, remainders: [] } };
    if (fact.type === "branch.merged") {
      const from = this.#places.get(keyOf({ branch_id: fact.from_branch_id, position: fact.from_position }));
      return { head, fact: from ? { ...fact, from_branch_id: from.branch_id, from_position: from.position } : fact };
    }
    if (!("follows" in fact) || fact.follows === undefined) return { head, fact };
    const before = this.#places.get(keyOf({ branch_id: event.branch_id, position: fact.follows }));
    return { head, fact: { ...fact, follows: before?.position } };
  }

  async #fork({ branch_id }: NewerEvent, fact: Fact<"branch.created">): Promise<{ head: Head; fact: Fact }> {
    const { db, session } = this.#stock;
    const point = this.#places.get(keyOf({ branch_id: fact.parent_branch_id, position: fact.fork_position }));
    const hash = point && (await storedHashAt(db, session.session_id, point.branch_id, point.position));
    if (!point || !hash) throw new Error(`Branch ${branch_id} stands before the event that it forks from.`);
    const isTaken = this.#branchNames.has(fact.name);
    const name = isTaken ? `${Array.from(fact.name).slice(0, 90).join("")}-${branch_id.slice(3, 15)}` : fact.name;
    this.#branchNames.add(name);
    return {
      head: { branch_id, head_position: point.position, head_hash: hash },
      fact: { ...fact, name, parent_branch_id: point.branch_id, fork_position: point.position },
    };
  }

  #hostOf(id: string): string {
    return this.#hosts.get(id) ?? id;
  }
}

/** The runs whose first words the backup has, though perhaps in a run of another id. They need no start of their own. */
function runsThatRepeat(events: NewerEvent[]): Set<string | null> {
  const firstEvents = new Map<string, NewerEvent>();
  for (const event of events) {
    if (event.run_id && event.type !== "run.started" && !firstEvents.has(event.run_id))
      firstEvents.set(event.run_id, event);
  }
  return new Set([...firstEvents].filter(([, event]) => event.twin).map(([runId]) => runId));
}

function keyOf({ branch_id, position }: Place): string {
  return `${branch_id} ${position}`;
}
