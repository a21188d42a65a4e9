// One sitting of the exam. Nothing in its report depends on the time, the machine or the store's ids, so that a second
// sitting must give the same one.
import { isDeepStrictEqual } from "node:util";
import {
  type Client,
  forkInStore,
  loadFromStore,
  saveToStore,
  type Snapshot,
  type SnapshotView,
} from "@agent-continuity/client/sdk";
import { profile, type ExamStep, takeSteps } from "./candidate.ts";
import { continueInAnotherProcess, type Sabotage } from "./continuation.ts";
import { type Life, liveUninterrupted, stopAt } from "./life.ts";
import { compare, type Comparison, firstDivergence } from "./marking.ts";
import { refusalOf } from "./refusal-of.ts";
import { withScratchStore } from "./scratch-store.ts";

const SAVES = [
  { turn: 0, steps: 12 },
  { turn: 5, steps: 16 },
  { turn: 1, steps: 12 },
  { turn: 9, steps: 12 },
  { turn: 37, steps: 0 },
];
const FURTHER_STEPS = 12;
const FORK_TURN = 9;
const CONTROL_TURN = 5;
const SABOTAGES: Sabotage[] = ["drop_remainders", "reseed_generator"];

export interface Case extends Comparison {
  name: string;
  snapshot: { file: string; sha256: string; size: number; terminal: boolean };
  /** What must hold beside the steps. */
  checks: Record<string, boolean>;
}

export interface Control extends Comparison {
  name: Sabotage;
  diverged_at_turn: number | null;
}

export interface Report {
  passed: boolean;
  /** Of `saves` alone. */
  steps_compared: number;
  steps_matched: number;
  profile: { name: string; version: string; source_hash: string };
  saves: Case[];
  recovery: Case;
  fork: Case;
  controls: Control[];
}

/** `snapshots` has each snapshot that the report names, by its file. */
export function sitExam(): Promise<{ report: Report; snapshots: Map<string, Snapshot> }> {
  return withScratchStore(async (client, home) => {
    const { session_id } = await client.createSession({ title: "Snapshot exam" });
    const sitting = new Sitting(client, home, session_id);
    return { report: await sitting.report(), snapshots: sitting.snapshots };
  });
}

class Sitting {
  readonly snapshots = new Map<string, Snapshot>();
  readonly #life: Life = liveUninterrupted();
  readonly #saved = new Map<number, SnapshotView>();
  readonly #client: Client;
  readonly #home: string;
  readonly #sessionId: string;

  constructor(client: Client, home: string, sessionId: string) {
    this.#client = client;
    this.#home = home;
    this.#sessionId = sessionId;
  }

  async report(): Promise<Report> {
    const saves: Case[] = [];
    for (const { turn, steps } of SAVES) saves.push(await this.#saveCase(turn, steps));
    const recovery = await this.#saveCase(this.#life.recoveringAt, FURTHER_STEPS);
    const fork = await this.#forkCase();
    const controls: Control[] = [];
    for (const sabotage of SABOTAGES) controls.push(await this.#control(sabotage));
    return {
      passed: [...saves, recovery, fork, ...controls].every(({ passed }) => passed),
      steps_compared: saves.reduce((sum, save) => sum + save.steps_compared, 0),
      steps_matched: saves.reduce((sum, save) => sum + save.steps_matched, 0),
      profile: { name: profile.name, version: profile.version, source_hash: profile.sourceHash },
      saves,
      recovery,
      fork,
      controls,
    };
  }

  async #saveCase(turn: number, steps: number): Promise<Case> {
    const saved = await this.#savedAt(turn);
    const continuation = await this.#continue(saved, steps);
    const comparison = compare(saved.sha256, this.#expected(turn, steps), continuation);
    const checks: Case["checks"] = {};
    if (turn === this.#life.steps.length) {
      const forkRefusal = await refusalOf(() => forkInStore(this.#client, profile, saved, "revenant"));
      checks.is_the_final_state = saved.sha256 === this.#life.steps.at(-1)?.state_sha256;
      checks.cannot_step = continuation.next_turn_refused === "terminal";
      checks.cannot_be_forked = forkRefusal === "terminal";
    }
    return toCase(`turn-${turn}`, saved, comparison, checks);
  }

  async #forkCase(): Promise<Case> {
    const origin = await this.#savedAt(FORK_TURN);
    const { state: parent } = await loadFromStore(this.#client, profile, origin);
    const { individual, snapshot } = await forkInStore(this.#client, profile, origin, "offspring");
    const { branches } = await this.#client.listBranches({ session_id: this.#sessionId });
    const branch = branches.find(({ branch_id }) => branch_id === snapshot.branch_id);
    const { state: child, lineage } = individual;
    const checks = {
      inherits_what_was_learned: isDeepStrictEqual([child.table, child.model], [parent.table, parent.model]),
      starts_its_own_life: child.clock.turn === 0 && child.history.recorded === 0 && child.body.resources.spent === 0,
      has_its_own_identity: child.name === "offspring" && child.generator.state !== parent.generator.state,
      is_on_a_new_branch: branch?.parent_branch_id === origin.branch_id && branch.fork_position === origin.position,
      names_its_parent: snapshot.parent_snapshot_id === origin.snapshot_id && lineage?.parent_sha256 === origin.sha256,
    };
    this.snapshots.set(fileOf("fork"), individual.capture());
    const continuation = await this.#continue(snapshot, FURTHER_STEPS);
    return toCase(
      "fork",
      snapshot,
      compare(snapshot.sha256, takeSteps(individual, FURTHER_STEPS), continuation),
      checks,
    );
  }

  async #control(name: Sabotage): Promise<Control> {
    const saved = await this.#savedAt(CONTROL_TURN);
    const continuation = await this.#continue(saved, FURTHER_STEPS, name);
    const comparison = compare(saved.sha256, this.#expected(CONTROL_TURN, FURTHER_STEPS), continuation);
    const diverged_at_turn = firstDivergence(comparison);
    return { name, diverged_at_turn, ...comparison, passed: diverged_at_turn !== null };
  }

  async #savedAt(turn: number): Promise<SnapshotView> {
    const known = this.#saved.get(turn);
    if (known) return known;
    const snapshot = stopAt(turn);
    const saved = await saveToStore(this.#client, { session_id: this.#sessionId }, snapshot);
    this.snapshots.set(fileOf(`turn-${turn}`), snapshot);
    this.#saved.set(turn, saved);
    return saved;
  }

  #expected(turn: number, steps: number): ExamStep[] {
    return this.#life.steps.slice(turn, turn + steps);
  }

  #continue({ snapshot_id, sha256 }: SnapshotView, steps: number, sabotage?: Sabotage) {
    return continueInAnotherProcess({ home: this.#home, snapshot_id, sha256, steps, sabotage });
  }
}

function fileOf(name: string): string {
  return `snapshots/${name}.snapshot.json`;
}

function toCase(
  name: string,
  { sha256, size, terminal }: SnapshotView,
  comparison: Comparison,
  checks: Case["checks"],
): Case {
  const passed = comparison.passed && Object.values(checks).every(Boolean);
  return { name, snapshot: { file: fileOf(name), sha256, size, terminal }, checks, ...comparison, passed };
}
