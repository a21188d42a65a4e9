import type { StreamStep } from "@agent-continuity/agents/stream";
import type { Ending } from "@agent-continuity/agents/tools/stop";
import { noFlaws } from "@agent-continuity/agents/transcript/row-source";
import { storable } from "@agent-continuity/agents/transcript/storable";
import type { Client } from "@agent-continuity/client/client";
import { newId } from "@agent-continuity/client/new-id";
import type { OpenReply } from "@agent-continuity/client/spool/open-reply";
import type { RunRef } from "@agent-continuity/client/spool/reply-file";
import type { RunFact } from "@agent-continuity/core/events/event";

/** Records a stream's steps in order, without ever making its writer wait or fail. */
export class RunRecorder {
  /** How the stream itself last said that the run ended. */
  statedEnding: Ending | undefined;
  readonly #client: Client;
  readonly #run: RunRef;
  readonly #onFailure: (error: unknown) => void;
  readonly #writes = new Set<Promise<unknown>>();
  #reply: { open: OpenReply; isBlank: boolean } | undefined;

  constructor(client: Client, run: RunRef, onFailure: (error: unknown) => void) {
    this.#client = client;
    this.#run = run;
    this.#onFailure = onFailure;
  }

  add(step: Exclude<StreamStep, { type: "conversation" }>): void {
    if (step.type === "delta") return this.#grow(step.text);
    if (step.type === "run.finished") {
      this.statedEnding = step;
      return;
    }
    // Usage may come just before an ending that leaves the reply partial.
    if (step.type !== "usage.reported") this.#endReply("completed");
    if (step.type !== "reply_ended") this.#append(step);
  }

  /** Resolves once everything is in the store or the spool. */
  async finish(ending: Ending): Promise<void> {
    this.#endReply(ending.status === "completed" ? "completed" : "partial");
    this.#append(ending);
    await Promise.all(this.#writes);
  }

  #grow(text: string): void {
    this.#reply ??= { open: this.#client.durable.openReply(this.#run), isBlank: true };
    this.#reply.open.write(text);
    this.#reply.isBlank &&= text.trim() === "";
  }

  #endReply(status: "completed" | "partial"): void {
    if (this.#reply?.isBlank) this.#reply.open.discard();
    else if (this.#reply) this.#track(this.#reply.open.end(status));
    this.#reply = undefined;
  }

  /** `late`, so that a run which loses its lease goes on to a side branch, and loses nothing. */
  #append(fact: RunFact): void {
    const kept = storable(fact, noFlaws());
    if (kept === undefined) return;
    const events = [{ ...kept, event_id: newId("evt") }];
    this.#track(this.#client.durable.appendEvents({ ...this.#run, events, late: true, make_run: true }));
  }

  #track(write: Promise<unknown>): void {
    const tracked = write.catch(this.#onFailure).finally(() => this.#writes.delete(tracked));
    this.#writes.add(tracked);
  }
}
