import type { Fact } from "@agent-continuity/core/events/event";
import { currentVersion } from "@agent-continuity/core/events/versions";
import { canonicalJson } from "@agent-continuity/core/json/canonical";
import { assertSize, LIMITS } from "@agent-continuity/core/limits";
import { bodyDigest, type Envelope, eventHash, type StoredEvent } from "@agent-continuity/core/log/chain";
import type { BranchHead } from "@agent-continuity/core/session/branch";
import { randomHex, randomId } from "../random.ts";

/** An event that is ready to store, but for the database's time. */
export type SealedEvent = Omit<StoredEvent, "recorded_at">;

export interface Stamp {
  event_id?: string;
  run_id?: string;
  /** The client's time. */
  at?: string;
}

/** Who writes, where, and in which commit. */
export type Origin = Pick<Envelope, "store_id" | "session_id" | "author_id" | "epoch"> & { now: string };

export type Head = Pick<BranchHead, "head_position" | "head_hash"> & { branch_id: string };

/** Serialises a fact, and chains it to a branch's head. */
export function seal(origin: Origin, head: Head, fact: Fact, stamp: Stamp): SealedEvent {
  assertWithinLimit(fact);
  const body = bodyOf(fact);
  const salt = randomHex();
  const event = {
    store_id: origin.store_id,
    session_id: origin.session_id,
    branch_id: head.branch_id,
    position: head.head_position + 1,
    epoch: origin.epoch,
    event_id: stamp.event_id ?? randomId("evt"),
    type: fact.type,
    version: currentVersion(fact.type),
    run_id: stamp.run_id ?? null,
    author_id: origin.author_id,
    occurred_at: stamp.at ? new Date(stamp.at).toISOString() : origin.now,
    body_digest: bodyDigest(salt, body),
    hash: "",
    erased: false,
    salt,
    body,
  };
  event.hash = eventHash(head.head_hash, event);
  return event;
}

export function bodyOf({ type: _type, ...body }: Fact): string {
  return canonicalJson(body);
}

/** Counts a message's own bytes, so that the limit does not depend on how JSON escapes them. */
function assertWithinLimit(fact: Fact): void {
  if ("text" in fact) assertSize("A message", Buffer.byteLength(fact.text), LIMITS.messageBytes);
  else if ("output" in fact) assertSize("A tool's output", Buffer.byteLength(fact.output), LIMITS.messageBytes);
  else assertSize(`A ${fact.type} event`, Buffer.byteLength(bodyOf(fact)), LIMITS.messageBytes);
}
