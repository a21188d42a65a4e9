import { ContinuityError } from "../errors.ts";
import type { EventType, LogEvent } from "../events/event.ts";
import { type Branch, evolveBranch, startFork, startMainBranch } from "./branch.ts";
import { evolveRun, type Run, startRun } from "./run.ts";
import { evolveSession, type Session, startSession } from "./session.ts";

/** The bulk of any log. These events change nothing but a branch's head, and whether their run is at work. */
export const PLAIN_TYPES: readonly EventType[] = [
  "message.user",
  "message.assistant",
  "tool.called",
  "tool.returned",
  "plan.updated",
  "plan.approved",
  "context.compacted",
  "usage.reported",
];

/**
 * A session's state, with as many of its branches and runs as the work at hand needs. Live writes and replays both
 * go through `apply`, which is why a rebuild gives what was there before.
 */
export class Ledger {
  readonly sessionId: string;
  readonly branches: Map<string, Branch> = new Map();
  readonly runs: Map<string, Run> = new Map();
  #session: Session | undefined;

  constructor(sessionId: string, session?: Session) {
    this.sessionId = sessionId;
    this.#session = session;
  }

  get session(): Session {
    return this.#session ?? this.#missing("its first event");
  }

  branch(branchId: string): Branch {
    return this.branches.get(branchId) ?? this.#missing(`the start of branch ${branchId}`);
  }

  run(runId: string | null): Run {
    return this.runs.get(runId ?? "") ?? this.#missing(`the start of run ${runId}`);
  }

  apply(event: LogEvent, epoch: number): void {
    if (event.type === "session.created") {
      this.#session = startSession(event, this.sessionId, epoch);
      this.branches.set(event.branch_id, startMainBranch(event, epoch));
      return;
    }
    const branch =
      event.type === "branch.created"
        ? startFork(event, epoch, this.branch(event.parent_branch_id))
        : evolveBranch(this.branch(event.branch_id), event);
    this.branches.set(branch.branch_id, branch);
    this.#session = evolveSession(this.session, event, epoch, branch);

    if (event.run_id === null) return;
    const run =
      event.type === "run.started" ? startRun(event, event.run_id, epoch) : evolveRun(this.run(event.run_id), event);
    this.runs.set(event.run_id, run);
  }

  #missing(what: string): never {
    throw new ContinuityError("integrity_failure", `Session ${this.sessionId} lacks ${what}.`, {
      hint: `Run: agent-continuity verify ${this.sessionId}`,
    });
  }
}
