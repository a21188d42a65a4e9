import { twinId } from "@agent-continuity/core/ids";
import type { Input, Output } from "@agent-continuity/core/wire/contract";
import type { NewEvent } from "@agent-continuity/core/wire/runs";
import type { Delivery } from "./delivery.ts";
import { newId } from "./new-id.ts";
import { assertEventSizes } from "./outgoing.ts";
import { knownBranch } from "./spool/known-branch.ts";
import { guardRun, type OpenReply, openReply } from "./spool/open-reply.ts";
import type { RunRef } from "./spool/reply-file.ts";

/** The store's answer; or, from the spool, only what the client knows by itself. */
export type Durable<Answer, Known> = (Answer & { spooled: false }) | (Known & { spooled: true });

/** Without `session_id` the store finds the run's session. */
export type DurableAppend = Input<"appendToRun"> & { session_id?: string | undefined; make_run?: boolean };

/** Writes that succeed into the spool during an outage. They arrive in the order in which they were called. */
export interface DurableWrites {
  createSession(
    input: Input<"createSession">,
  ): Promise<Durable<Output<"createSession">, { session_id: string; branch_id: string }>>;
  /** A spooled run's branch is null where only the store knows the caller's current one. */
  beginRun(input: Input<"beginRun">): Promise<Durable<Output<"beginRun">, RunRef & { branch_id: string | null }>>;
  createBranch(
    input: Input<"createBranch">,
  ): Promise<Durable<Output<"createBranch">, { session_id: string; branch_id: string }>>;
  appendEvents(input: DurableAppend): Promise<Durable<Output<"appendEvents">, { events: { event_id: string }[] }>>;
  /** A reply that grows on disk. If this process dies first, the next command records it as a partial message. */
  openReply(run: RunRef): OpenReply;
  /** If this process dies before it calls the returned function, the next command ends the run as interrupted. */
  guardRun(run: RunRef): () => void;
}

export function durableWrites(home: string, delivery: Delivery): DurableWrites {
  async function appendEvents({ session_id, make_run, ...rest }: DurableAppend) {
    assertEventSizes(rest.events);
    const input = { ...rest, events: rest.events.map(timed) };
    const answer = await (session_id === undefined
      ? delivery.sendOrSpool("appendToRun", input)
      : delivery.sendOrSpool("appendEvents", { ...input, session_id, make_run }));
    return settled(answer, { events: input.events.map(({ event_id }) => ({ event_id })) });
  }

  return {
    async createSession({ session_id = newId("sess"), ...input }) {
      const answer = await delivery.sendOrSpool("createSession", timed({ ...input, session_id }));
      return settled(answer, { session_id, branch_id: twinId("br", session_id) });
    },
    async beginRun({ run_id = newId("run"), ...input }) {
      const answer = await delivery.sendOrSpool("beginRun", timed({ ...input, run_id }));
      const branch_id = answer === null ? knownBranch(home, input) : answer.branch_id;
      return settled(answer, { session_id: input.session_id, run_id, branch_id });
    },
    async createBranch({ branch_id = newId("br"), ...input }) {
      const answer = await delivery.sendOrSpool("createBranch", timed({ ...input, branch_id }));
      return settled(answer, { session_id: input.session_id, branch_id });
    },
    appendEvents,
    openReply({ session_id, run_id }) {
      const append = (event: NewEvent) =>
        appendEvents({ session_id, run_id, events: [event], late: true, make_run: true });
      return openReply({ session_id, run_id }, { home, profile: delivery.profile, append });
    },
    guardRun: ({ session_id, run_id }) => guardRun({ session_id, run_id }, { home, profile: delivery.profile }),
  };
}

/** A spooled write keeps the time when it happened, not that of its delivery. */
function timed<T extends object>(fields: T & { at?: string | undefined }): T {
  return { ...fields, at: fields.at ?? new Date().toISOString() };
}

function settled<Answer extends object, Known>(answer: Answer | null, known: Known): Durable<Answer, Known> {
  return answer === null ? { ...known, spooled: true } : { ...answer, spooled: false };
}
