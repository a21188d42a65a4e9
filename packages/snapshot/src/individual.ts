import { captureState, restoreState, type Standing } from "./codec.ts";
import type { Snapshot } from "./document.ts";
import type { Profile } from "./profile.ts";
import { SnapshotError } from "./refusal.ts";

/**
 * A live state together with what a snapshot must know about it: whether a turn is under way, and whether it has ended.
 *
 *     const agent = new Individual(profile, new Learner());
 *     agent.turn((learner) => learner.step());
 *     const { bytes, sha256 } = agent.capture();
 *     const twin = Individual.restore(profile, bytes, sha256);
 */
export class Individual<State extends object> {
  readonly profile: Profile<State>;
  /** Read it at any time. Change it only inside `turn`. */
  readonly state: State;
  #standing: Standing = { terminal: false, lineage: null, origin: null };
  /** After a turn that threw, the state may be half changed until another turn completes. */
  #phase: "between_turns" | "in_turn" | "turn_failed" = "between_turns";
  #waiting: (() => void)[] = [];

  constructor(profile: Profile<State>, state: State) {
    this.profile = profile;
    this.state = state;
  }

  /** A new individual that shares nothing with any other, from bytes that have the hash the caller kept. */
  static restore<State extends object>(profile: Profile<State>, bytes: Uint8Array, sha256: string): Individual<State> {
    const { state, standing } = restoreState(profile, bytes, sha256);
    const individual = new Individual(profile, state);
    individual.#standing = standing;
    return individual;
  }

  get terminal(): boolean {
    return this.#standing.terminal || this.profile.isTerminal(this.state);
  }

  get lineage(): Standing["lineage"] {
    return this.#standing.lineage;
  }

  get origin(): Standing["origin"] {
    return this.#standing.origin;
  }

  /** Ends the individual for good, whatever its state says. */
  end(): void {
    this.#standing.terminal = true;
  }

  /** Runs one turn. If `step` returns a promise, the turn lasts until that settles. */
  turn<Result>(step: (state: State) => Result): Result {
    if (this.#phase === "in_turn") throw new SnapshotError("mid_turn", "$", "Another turn is under way");
    if (this.terminal) throw new SnapshotError("terminal", "$", "A terminal individual takes no more turns");
    this.#phase = "in_turn";
    let result: Result;
    try {
      result = step(this.state);
    } catch (error) {
      this.#endTurn("turn_failed");
      throw error;
    }
    if (isThenable(result)) return this.#endTurnAfter(result) as Result;
    this.#endTurn("between_turns");
    return result;
  }

  capture(): Snapshot {
    if (this.#phase === "in_turn") throw new SnapshotError("mid_turn", "$", "A turn is under way");
    if (this.#phase === "turn_failed") throw new SnapshotError("mid_turn", "$", "The last turn failed before its end");
    return captureState(this.profile, this.state, this.#standing);
  }

  /** Captures at once between turns, else as the turn ends and before the next can start. A turn must not await it. */
  captureAtTurnEnd(): Promise<Snapshot> {
    return new Promise((resolve, reject) => {
      const settle = (): void => {
        try {
          resolve(this.capture());
        } catch (error) {
          reject(error);
        }
      };
      if (this.#phase === "in_turn") this.#waiting.push(settle);
      else settle();
    });
  }

  async #endTurnAfter(pending: PromiseLike<unknown>): Promise<unknown> {
    try {
      const result = await pending;
      this.#endTurn("between_turns");
      return result;
    } catch (error) {
      this.#endTurn("turn_failed");
      throw error;
    }
  }

  #endTurn(phase: "between_turns" | "turn_failed"): void {
    this.#phase = phase;
    for (const settle of this.#waiting.splice(0)) settle();
  }
}

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof value === "object" && value !== null && "then" in value && typeof value.then === "function";
}
