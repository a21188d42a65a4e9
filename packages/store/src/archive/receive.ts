// The destination's side of a move.
import type { ArchiveRecord } from "@agent-continuity/core/archive/records";
import { ContinuityError } from "@agent-continuity/core/errors";
import type { Body, Fact } from "@agent-continuity/core/events/event";
import type { Redactor } from "@agent-continuity/core/redaction/redactor";
import { mainBranchId } from "@agent-continuity/core/session/session";
import type { Arrived } from "@agent-continuity/core/wire/maintenance";
import { assertReachesProject, type Caller } from "../access/caller.ts";
import { censor } from "../log/censor.ts";
import { bodyOf } from "../log/seal.ts";
import { storedHashAt } from "../log/stored.ts";
import { commit, type LockedState } from "../log/write-session.ts";
import type { SessionWriter } from "../log/writer.ts";
import { replaySession } from "../projections/replay.ts";
import type { Db } from "../schema.ts";
import { claimSessionId } from "../sessions/create.ts";
import { loadBranches } from "../sessions/load.ts";
import type { Store } from "../store.ts";
import { type ArchiveSource, damaged, decodeArchive } from "./codec.ts";
import { SessionIntake } from "./intake.ts";

/** What a first reading of the archive finds. */
interface Manifest extends Pick<Body<"session.moved">, "from_store_id" | "authors"> {
  events: number;
  mainHead: { position: number; hash: string };
}

/** Takes a session in with its hashes intact. The caller becomes its owner, and its earlier authors are only claimed. */
export async function receiveSession(
  store: Store,
  caller: Caller,
  source: ArchiveSource,
  { session_id, project }: { session_id: string; project?: string },
): Promise<Arrived> {
  const { events, mainHead, ...origin } = await readManifest(source, session_id);
  const { redactor } = await store.policy.get();
  let heads: Record<string, number> | undefined;

  const lock = async (db: Db): Promise<LockedState> => {
    const locked = await claimSessionId(db, caller, session_id, false);
    if (locked.session) return locked;
    heads = await takeIn(new SessionIntake(db, session_id), source, redactor);
    const session = await replaySession(db, session_id, {
      arrival: { by: caller.user, heads, authors: origin.authors },
    });
    return { ...locked, session, lastEpoch: session.epoch };
  };
  return commit(store, caller, session_id, lock, async (writer) => {
    if (heads) {
      await welcome(writer, { type: "session.moved", ...origin, heads, project: project ?? writer.session.project });
    } else if (
      (await storedHashAt(writer.db, session_id, mainBranchId(session_id), mainHead.position)) !== mainHead.hash
    ) {
      throw new ContinuityError("conflict", `The server already has another history under the id ${session_id}.`);
    }
    return { session_id, project: writer.session.project, events, added: heads !== undefined };
  });
}

async function readManifest(source: ArchiveSource, sessionId: string): Promise<Manifest> {
  const manifest: Manifest = { from_store_id: "", authors: {}, events: 0, mainHead: { position: 0, hash: "" } };
  for await (const record of decodeArchive(source)) {
    if (record.record === "header") manifest.from_store_id = record.store_id;
    if (record.record === "user") manifest.authors[record.user_id] = record.name;
    if ("session_id" in record && record.session_id !== sessionId)
      throw damaged(`it holds more than session ${sessionId}`);
    if (record.record !== "event") continue;
    manifest.events += 1;
    if (record.branch_id === mainBranchId(sessionId)) manifest.mainHead = record;
  }
  return manifest;
}

async function takeIn(
  intake: SessionIntake,
  source: ArchiveSource,
  redactor: Redactor,
): Promise<Record<string, number>> {
  for await (const record of decodeArchive(source)) {
    if (record.record === "event" || record.record === "blob") await intake.take(record);
    if (record.record === "event") assertNoSecret(record, redactor);
  }
  await intake.finish();
  return intake.heads;
}

/** Redacting here would break the hashes, so a secret that this store's rules know is refused instead. */
function assertNoSecret({ session_id, event_id, type, body }: ArchiveRecord<"event">, redactor: Redactor): void {
  const fact: Fact = { type, ...JSON.parse(body) };
  if (bodyOf(censor(fact, redactor, null)) === body) return;
  throw new ContinuityError("invalid_input", `Event ${event_id} holds what this server takes for a secret.`, {
    hint: `Erase it first: agent-continuity erase ${session_id} --event ${event_id} --apply --local`,
  });
}

/** Records the move, and ends the leases of the other store's users. */
async function welcome(writer: SessionWriter, moved: Fact<"session.moved">): Promise<void> {
  assertReachesProject(writer.caller, moved.project);
  writer.append(await writer.mainBranch(), moved);
  for (const { branch_id, lease } of await loadBranches(writer.db, writer.session.session_id)) {
    if (lease)
      writer.append(await writer.branch(branch_id), {
        type: "lease.ended",
        lease_id: lease.lease_id,
        reason: "released",
      });
  }
}
