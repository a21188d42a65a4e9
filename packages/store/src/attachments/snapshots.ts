import { ContinuityError } from "@agent-continuity/core/errors";
import type { LogEvent } from "@agent-continuity/core/events/event";
import { twinId } from "@agent-continuity/core/ids";
import { custodianOf, type Session, wasWrittenElsewhere } from "@agent-continuity/core/session/session";
import type { SnapshotView } from "@agent-continuity/core/wire/attachments";
import type { Request } from "@agent-continuity/core/wire/contract";
import { type Caller, notFound } from "../access/caller.ts";
import { assertUserExists } from "../access/users.ts";
import type { Handlers } from "../handlers.ts";
import { ofType, selectEvents, toLogEvent } from "../log/event-rows.ts";
import { openLine, readEventsOfType } from "../log/read.ts";
import { writeSession } from "../log/write-session.ts";
import type { SessionWriter } from "../log/writer.ts";
import { randomId } from "../random.ts";
import type { Db } from "../schema.ts";
import type { Store } from "../store.ts";
import { decodeBlob } from "./blobs.ts";
import { findAttachment, sessionWith, viewAttachment } from "./find.ts";
import { StoredContent } from "./stored-content.ts";

type Operations = "saveSnapshot" | "listSnapshots" | "loadSnapshot" | "grantSnapshot" | "revokeSnapshot";
type GrantChange = "snapshot.granted" | "snapshot.revoked";

export const snapshotOperations: Handlers<Operations> = {
  async saveSnapshot(store, caller, request) {
    const { session_id, branch, snapshot_id = randomId("snap"), content_base64, ...body } = request;
    const blob = decodeBlob("A snapshot", content_base64);
    return writeSession(store, caller, session_id, async (writer) => {
      const { db, session } = writer;
      const earlier = await findAttachment(db, session, "snapshot.saved", snapshot_id);
      if (earlier) return viewSnapshot(session, earlier, await readGrants(db, session));

      if (body.parent_snapshot_id) assertNotTerminal(await loadSnapshotView(db, session, body.parent_snapshot_id));
      const fact = { type: "snapshot.saved", snapshot_id, sha256: blob.sha256, size: blob.size, ...body } as const;
      const event = writer.append(await writer.writableBranch(branch), fact, { event_id: twinId("evt", snapshot_id) });
      await writer.attach(blob);
      return viewSnapshot(session, event, []);
    });
  },

  async listSnapshots({ db }, caller, request) {
    const line = await openLine(db, caller, request);
    const grants = await readGrants(db, line.session);
    const events = await readEventsOfType(db, line, "snapshot.saved");
    return { snapshots: events.map((event) => viewSnapshot(line.session, event, grants)) };
  },

  async loadSnapshot({ db }, caller, { snapshot_id, expect_hash }) {
    const session = await sessionOfSnapshot(db, caller, snapshot_id);
    const snapshot = await loadSnapshotView(db, session, snapshot_id);
    assertMayLoad(caller, session, snapshot);
    if (snapshot.sha256 !== expect_hash) {
      throw new ContinuityError(
        "integrity_failure",
        `Snapshot ${snapshot_id} does not have the hash that you expect.`,
        {
          hint: "Pass the sha256 that saving it returned.",
        },
      );
    }
    return { ...snapshot, content_base64: await StoredContent.open(db, session.session_id, snapshot.sha256) };
  },

  grantSnapshot: (store, caller, request) => changeGrant(store, caller, request, "snapshot.granted"),
  revokeSnapshot: (store, caller, request) => changeGrant(store, caller, request, "snapshot.revoked"),
};

/** A snapshot that the writer's caller may start a new individual from. */
export async function forkableSnapshot(
  { db, session, caller }: SessionWriter,
  snapshotId: string,
): Promise<SnapshotView> {
  const snapshot = await loadSnapshotView(db, session, snapshotId);
  assertMayLoad(caller, session, snapshot);
  assertNotTerminal(snapshot);
  return snapshot;
}

async function changeGrant(store: Store, caller: Caller, request: Request<"grantSnapshot">, type: GrantChange) {
  const { snapshot_id, user } = request;
  const { session_id } = await sessionOfSnapshot(store.db, caller, snapshot_id);
  return writeSession(store, caller, session_id, async (writer) => {
    const snapshot = await loadSnapshotView(writer.db, writer.session, snapshot_id);
    if (!isKeeper(caller, writer.session, snapshot)) {
      throw new ContinuityError("denied", "Only the user who saved a snapshot may grant or revoke it.");
    }
    const grants = type === "snapshot.granted";
    if (grants && !caller.direct) await assertUserExists(writer.db, user);
    if (snapshot.granted_to.includes(user) !== grants) {
      writer.append(await writer.branch(snapshot.branch_id), { type, snapshot_id, user });
      await writer.save();
    }
    return loadSnapshotView(writer.db, writer.session, snapshot_id);
  });
}

async function sessionOfSnapshot(db: Db, caller: Caller, snapshotId: string): Promise<Session> {
  const session = await sessionWith(db, caller, "snapshot.saved", snapshotId);
  if (!session) throw notFound(`Snapshot ${snapshotId}`);
  return session;
}

async function loadSnapshotView(db: Db, session: Session, snapshotId: string): Promise<SnapshotView> {
  const event = await findAttachment(db, session, "snapshot.saved", snapshotId);
  if (!event) throw notFound(`Snapshot ${snapshotId}`);
  return viewSnapshot(session, event, await readGrants(db, session));
}

/** Grants made in another store name that store's users, and count for nothing here. */
async function readGrants(db: Db, session: Session): Promise<LogEvent<GrantChange>[]> {
  const rows = await selectEvents(db, session.session_id)
    .where(ofType("snapshot.granted", "snapshot.revoked"))
    .orderBy("epoch")
    .execute();
  return rows.filter((row) => !wasWrittenElsewhere(session, row)).map((row) => toLogEvent<GrantChange>(session, row));
}

function viewSnapshot(
  session: Session,
  event: LogEvent<"snapshot.saved">,
  grants: LogEvent<GrantChange>[],
): SnapshotView {
  const users = new Set<string>();
  for (const { type, user } of grants.filter((grant) => grant.snapshot_id === event.snapshot_id)) {
    if (type === "snapshot.granted") users.add(user);
    else users.delete(user);
  }
  return { ...viewAttachment<"snapshot.saved">(session.session_id, event), granted_to: [...users] };
}

function isKeeper(caller: Caller, session: Session, snapshot: SnapshotView): boolean {
  return caller.direct || custodianOf(session, snapshot, snapshot.author) === caller.user;
}

function assertMayLoad(caller: Caller, session: Session, snapshot: SnapshotView): void {
  if (isKeeper(caller, session, snapshot) || snapshot.granted_to.includes(caller.user)) return;
  throw new ContinuityError("denied", `Snapshot ${snapshot.snapshot_id} is private to ${snapshot.author}.`, {
    hint: `They can run: agent-continuity snapshot-grant ${snapshot.snapshot_id} --user ${caller.user}`,
  });
}

function assertNotTerminal({ snapshot_id, terminal }: SnapshotView): void {
  if (terminal)
    throw new ContinuityError("conflict", `Snapshot ${snapshot_id} is terminal, and nothing can follow from it.`);
}
