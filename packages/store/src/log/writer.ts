import { blobHolds } from "@agent-continuity/core/erasure/blob-holds";
import type { Scrub } from "@agent-continuity/core/erasure/scrub";
import { ContinuityError } from "@agent-continuity/core/errors";
import type { EventType, Fact, LogEvent } from "@agent-continuity/core/events/event";
import { twinId } from "@agent-continuity/core/ids";
import { GENESIS_HASH, type StoredEvent } from "@agent-continuity/core/log/chain";
import type { Redactor } from "@agent-continuity/core/redaction/redactor";
import type { Branch } from "@agent-continuity/core/session/branch";
import { assertUserMayWrite } from "@agent-continuity/core/session/lease";
import type { Ledger } from "@agent-continuity/core/session/ledger";
import { assertTakes } from "@agent-continuity/core/session/note";
import type { Run } from "@agent-continuity/core/session/run";
import { currentBranchId, mainBranchId, type Session } from "@agent-continuity/core/session/session";
import type { Caller } from "../access/caller.ts";
import { type Blob, saveBlob } from "../attachments/blobs.ts";
import type { Db } from "../schema.ts";
import { findRun, loadBranch } from "../sessions/load.ts";
import { saveLedger } from "../sessions/save.ts";
import { censor } from "./censor.ts";
import { insertEvents, isRepeatedEvent } from "./event-rows.ts";
import { assertSameEvent, type KnownEvent, locateEvents } from "./locate.ts";
import type { Line } from "./read.ts";
import { type Head, type Origin, seal, type Stamp } from "./seal.ts";

export interface WriterContext {
  db: Db;
  caller: Caller;
  origin: Origin;
  ledger: Ledger;
  redactor: Redactor;
  scrub: Scrub | null;
}

/** One commit to one session, whose lock is held: what it reads cannot change, and what it appends lands together. */
export class SessionWriter {
  readonly db: Db;
  readonly caller: Caller;
  /** The database's clock. */
  readonly now: string;
  readonly movedBranchIds: Set<string> = new Set();
  readonly #context: WriterContext;
  readonly #ledger: Ledger;
  readonly #unsaved: StoredEvent[] = [];

  constructor(context: WriterContext) {
    this.db = context.db;
    this.caller = context.caller;
    this.now = context.origin.now;
    this.#context = context;
    this.#ledger = context.ledger;
  }

  get session(): Session {
    return this.#ledger.session;
  }

  /** The named branch, or else the caller's current one, as it stands after what this writer has appended. */
  async branch(idOrName: string = currentBranchId(this.session, this.caller.user)): Promise<Branch> {
    const { branches, sessionId } = this.#ledger;
    const branch = branches.get(idOrName) ?? (await loadBranch(this.db, sessionId, idOrName));
    if (!branches.has(branch.branch_id)) branches.set(branch.branch_id, branch);
    return this.#ledger.branch(branch.branch_id);
  }

  mainBranch(): Promise<Branch> {
    return this.branch(mainBranchId(this.#ledger.sessionId));
  }

  async line(idOrName?: string): Promise<Line> {
    return { branch: await this.branch(idOrName), session: this.session, now: this.now };
  }

  /** A branch that takes a write with no run: the session is open, and no other user holds the lease. */
  async writableBranch(idOrName?: string): Promise<Branch> {
    this.assertNotArchived();
    const branch = await this.branch(idOrName);
    assertUserMayWrite(branch, this.caller.user, this.now);
    return branch;
  }

  assertNotArchived(): void {
    const { status, session_id } = this.session;
    if (status !== "archived") return;
    throw new ContinuityError("conflict", `Session ${session_id} is archived.`, {
      hint: `Run: agent-continuity reopen ${session_id}`,
    });
  }

  /** A run that this writer has read or begun. */
  run(runId: string): Run {
    return this.#ledger.run(runId);
  }

  async findRun(runId: string): Promise<Run | undefined> {
    const { runs, sessionId } = this.#ledger;
    const run = runs.get(runId) ?? (await findRun(this.db, sessionId, runId));
    if (run) runs.set(runId, run);
    return run;
  }

  /** The event that an earlier attempt at this write made. `id` is the event's, or that of what it made. */
  async earlierAttempt(id: string | undefined, type: EventType): Promise<KnownEvent | undefined> {
    if (id === undefined) return undefined;
    const [known] = await locateEvents(this.db, this.#ledger.sessionId, [twinId("evt", id)]);
    if (known) assertSameEvent(known, type, null);
    return known;
  }

  /** Appends to a branch that this writer has read or made. */
  append<T extends EventType>(
    branch: Pick<Branch, "branch_id">,
    fact: Fact & { type: T },
    stamp: Stamp = {},
  ): LogEvent<T> {
    return this.#appendAfter(this.#ledger.branch(branch.branch_id), fact, stamp) as LogEvent<T>;
  }

  /** Puts all that follows after all that was appended. Within one epoch, events of different branches have no order. */
  nextEpoch(): void {
    const { origin } = this.#context;
    origin.epoch = this.session.epoch + 1;
  }

  /** A fact as it would be stored. */
  censored<F extends Fact>(fact: F): F {
    return censor(fact, this.#context.redactor, this.#context.scrub);
  }

  /** Stores the content of an event that this writer appends. */
  async attach(blob: Blob): Promise<void> {
    const { scrub } = this.#context;
    if (scrub && blobHolds(blob.content, scrub)) {
      throw new ContinuityError("conflict", "The content holds text that was erased from this session.", {
        hint: "Take that text out of it, and try again.",
      });
    }
    await saveBlob(this.db, this.#ledger.sessionId, blob);
  }

  startSession(fact: Fact<"session.created">, at: string | undefined): void {
    const { sessionId } = this.#ledger;
    const head = { branch_id: mainBranchId(sessionId), head_position: 0, head_hash: GENESIS_HASH };
    this.#appendAfter(head, fact, { event_id: twinId("evt", sessionId), at });
  }

  /** A fork's chain starts from its parent's hash at the fork. */
  startFork(branch_id: string, forkHash: string, fact: Fact<"branch.created">, at: string | undefined): Branch {
    const head = { branch_id, head_position: fact.fork_position, head_hash: forkHash };
    this.#appendAfter(head, fact, { event_id: twinId("evt", branch_id), at });
    return this.#ledger.branch(branch_id);
  }

  /** Writes what was appended. This happens by itself at the end; call it early to read one's own events back. */
  async save(): Promise<void> {
    const events = this.#unsaved.splice(0);
    if (events.length === 0) return;
    const branches = [...this.movedBranchIds].map((branchId) => this.#ledger.branch(branchId));
    await insertEvents(this.db, events).catch((cause: unknown) => {
      if (!isRepeatedEvent(cause)) throw cause;
      throw new ContinuityError("conflict", "The session already has an event with that id's digits.", {
        hint: "Give each run, branch, artifact, snapshot and event digits of its own.",
        cause,
      });
    });
    await saveLedger(this.db, this.session, branches, [...this.#ledger.runs.values()]);
  }

  #appendAfter(head: Head, given: Fact, stamp: Stamp): LogEvent {
    if (given.type !== "session.created") assertTakes(this.session, given.type);
    const { origin } = this.#context;
    const fact = this.censored(given);
    const stored = { ...seal(origin, head, fact, stamp), recorded_at: this.now };
    const { position, event_id, branch_id, run_id, occurred_at: at, recorded_at, hash } = stored;
    const event = { ...fact, position, event_id, branch_id, run_id, author: this.caller.user, at, recorded_at, hash };
    this.#ledger.apply(event, origin.epoch);
    this.#unsaved.push(stored);
    this.movedBranchIds.add(branch_id);
    return event;
  }
}
