import type { Input, Output } from "@agent-continuity/core/wire/contract";
import type { Operation } from "@agent-continuity/core/wire/endpoints";
import { carriesText, mapTexts, withId } from "./outgoing.ts";
import { drain, type Drained } from "./spool/drain.ts";
import { spoolFiles } from "./spool/folders.ts";
import { spoolRecord } from "./spool/pending.ts";
import type { SpoolableOperation, Write } from "./spool/record.ts";
import { collectAbandoned } from "./spool/reply-file.ts";
import { StoreProfile } from "./store-profile.ts";
import type { Target } from "./target.ts";
import { type Call, callsThrough } from "./transport/call.ts";
import { isOutage } from "./transport/failures.ts";
import type { Transport } from "./transport/transport.ts";

/** A busy client looks into the spool no more often than this before a call that cannot itself be spooled. */
const SPOOL_CHECK_MS = 1000;
/** After an outage that took time to notice, durable writes go straight to the spool for this many times as long. */
const REST_FACTOR = 5;
const SLOW_FAILURE_MS = 200;
const SCRUB_EVERY_MS = 60_000;
/** Each answer to `ingest` has the redaction settings, and the store applies any newer ones before it stores. */
const CONFIRMED_FRESH_MS = 3_600_000;

/** Gets each call to the store: after what the spool holds, with its id made and its secrets removed. */
export class Delivery {
  readonly #home: string;
  readonly #target: Target;
  readonly #patient: Call;
  readonly #hasty: Call;
  readonly #onWarning: ((message: string) => void) | undefined;
  #profile: StoreProfile | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #spoolCheckedAt = 0;
  #restsUntil = 0;

  constructor(home: string, target: Target, transport: Transport, onWarning?: (message: string) => void) {
    this.#onWarning = onWarning;
    this.#home = home;
    this.#target = target;
    this.#patient = callsThrough(transport, "patient");
    this.#hasty = callsThrough(transport, "hasty");
  }

  get profile(): StoreProfile {
    return (this.#profile ??= new StoreProfile(this.#home, this.#target));
  }

  async call<O extends Operation>(operation: O, input: Input<O>): Promise<Output<O>> {
    await this.catchUp();
    // The daemon redacts before it stores, and its socket is this user's own. For whole transcripts, once is enough.
    const staysHere = operation === "ingest" && this.#target.kind === "local";
    const prepared =
      carriesText(operation) && !staysHere ? await this.#redacted(operation, input, this.#patient) : input;
    const output = await this.#patient(operation, withId(operation, prepared));
    if (operation === "setSetting") await this.profile.refresh(this.#patient);
    if (operation === "ingest") await this.profile.confirm((output as Output<"ingest">).redaction, this.#patient);
    if (operation === "erase") await this.#scrubSetAside(0);
    return output;
  }

  /** Delivers the spool first, so that a read sees what was acknowledged. */
  async catchUp(): Promise<void> {
    if (Math.abs(Date.now() - this.#spoolCheckedAt) < SPOOL_CHECK_MS) return;
    if (this.#spoolHasWork()) await this.#inTurn(() => this.#drain(this.#patient));
    await this.#scrubSetAside(SCRUB_EVERY_MS);
    this.#spoolCheckedAt = Date.now();
  }

  async recover(): Promise<Drained> {
    const drained = await this.#inTurn(() => this.#drain(this.#patient));
    if (!drained.stoppedBy) await this.#scrubSetAside(0);
    return drained;
  }

  /** The store's answer, or null if the write is in the spool. `input` has its ids. */
  sendOrSpool<O extends SpoolableOperation>(operation: O, input: Input<O>): Promise<Output<O> | null> {
    return this.#inTurn(async () => {
      const output = Date.now() < this.#restsUntil ? null : await this.#trySending(operation, input);
      if (output === null) await this.#spool(operation, input);
      return output;
    });
  }

  async #trySending<O extends SpoolableOperation>(operation: O, input: Input<O>): Promise<Output<O> | null> {
    const startedAt = Date.now();
    try {
      const stoppedBy = this.#spoolHasWork() ? (await this.#drain(this.#hasty)).stoppedBy : undefined;
      if (stoppedBy) throw stoppedBy;
      return await this.#hasty(operation, await this.#redacted(operation, input, this.#hasty));
    } catch (error) {
      if (!isOutage(error)) throw error;
      const spentMs = Math.min(Date.now() - startedAt, 3000);
      if (spentMs > SLOW_FAILURE_MS) this.#restsUntil = Date.now() + spentMs * REST_FACTOR;
      return null;
    }
  }

  async #spool<O extends SpoolableOperation>(operation: O, input: Input<O>): Promise<void> {
    const { destination, redactor } = this.profile;
    const write = { operation, input: mapTexts(operation, input, (json) => redactor.value(json)) } as Write;
    const { assertDeliverable } = await import("./spool/validate.ts");
    assertDeliverable(write);
    spoolRecord(this.#home, { ...write, destination });
    this.#spoolCheckedAt = 0;
  }

  async #drain(call: Call): Promise<Drained> {
    collectAbandoned(this.#home);
    if (spoolFiles(this.#home, "pending").length === 0) return { recovered: 0, refused: 0 };
    // Asked afresh, as another store may have taken over the address.
    await this.profile.refresh(call);
    const drained = await drain(this.#home, this.profile.destination, call);
    if (drained.refused > 0) {
      this.#onWarning?.(
        `Warning: the store refused ${drained.refused} of the spool's records. See \`agent-continuity doctor\`.`,
      );
    }
    return drained;
  }

  async #scrubSetAside(skipWithinMs: number): Promise<void> {
    if (spoolFiles(this.#home, "set-aside").length === 0) return;
    const { scrubSetAside } = await import("./spool/scrub.ts");
    // It is tried again later, so a read-only home need not fail the call that it rides on.
    await scrubSetAside(this.#home, this.profile.destination, this.#hasty, skipWithinMs).catch(() => undefined);
  }

  async #redacted<O extends Operation>(operation: O, input: Input<O>, call: Call): Promise<Input<O>> {
    await this.profile.refreshIfStale(call, operation === "ingest" ? CONFIRMED_FRESH_MS : undefined);
    const { redactor } = this.profile;
    return mapTexts(operation, input, (json) => redactor.value(json));
  }

  #spoolHasWork(): boolean {
    return spoolFiles(this.#home, "pending").length > 0 || spoolFiles(this.#home, "replies").length > 0;
  }

  /** Runs after all earlier work of this client, which keeps writes in order even if nobody awaits them. */
  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => undefined);
    return result;
  }
}
