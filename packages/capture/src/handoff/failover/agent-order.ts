// Whose turn it is among the agents that the user named.

/** A provider's clock and ours differ a little, and a reset may already have passed when we hear of it. */
const AFTER_RESET_MS = 2000;
const SHORTEST_REST_MS = 5000;
/** For a limit with no known reset. Like the shortest rest, it doubles with each try that comes to nothing. */
export const GUESSED_REST_MS: number = 30 * 60_000;
/** A run that is shorter than this has come to nothing, whatever was said in it. */
const USEFUL_RUN_MS = 60_000;
const MAX_VAIN_TRIES = 5;

export interface NamedAgent<A> {
  readonly agent: A;
  /** When it may be started. Infinity once it has been tried too often in vain. */
  readyAtMs: number;
  /** When its limit resets, if it said. */
  resetsAt: string | undefined;
  vainTries: number;
}

export interface LimitedRun {
  resetsAt: string | undefined;
  hasWorked: boolean;
  durationMs: number;
}

export class AgentOrder<A> {
  readonly namedAgents: readonly NamedAgent<A>[];

  /** In the user's order of preference, each with the reset of a limit that it is known to be at. */
  constructor(agents: { agent: A; resetsAt?: string | undefined }[]) {
    this.namedAgents = agents.map(({ agent, resetsAt }) => ({
      agent,
      resetsAt,
      readyAtMs: resetsAt === undefined ? 0 : Date.parse(resetsAt) + AFTER_RESET_MS,
      vainTries: 0,
    }));
  }

  /** The first that is ready, or else the one that will be soonest. Undefined when none ever will. */
  next(nowMs: number): NamedAgent<A> | undefined {
    const [named] = this.namedAgents.toSorted((a, b) => Math.max(a.readyAtMs, nowMs) - Math.max(b.readyAtMs, nowMs));
    return named?.readyAtMs === Infinity ? undefined : named;
  }

  noteLimit(named: NamedAgent<A>, { resetsAt, hasWorked, durationMs }: LimitedRun, nowMs: number): void {
    named.vainTries = hasWorked && durationMs >= USEFUL_RUN_MS ? 0 : named.vainTries + 1;
    named.resetsAt = resetsAt;
    const patience = 2 ** Math.max(0, named.vainTries - 1);
    if (named.vainTries >= MAX_VAIN_TRIES) named.readyAtMs = Infinity;
    else if (resetsAt === undefined) named.readyAtMs = nowMs + GUESSED_REST_MS * patience;
    else named.readyAtMs = Math.max(Date.parse(resetsAt) + AFTER_RESET_MS, nowMs + SHORTEST_REST_MS * patience);
  }
}
