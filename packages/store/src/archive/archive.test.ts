import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { gunzipSync, gzipSync } from "node:zlib";
import { isContinuityError } from "@agent-continuity/core/errors";
import fc from "fast-check";
import { authenticate } from "../access/authenticate.ts";
import { richSession } from "../testing/rich-session.ts";
import { dumpTables } from "../testing/tables.ts";
import { describeStore, logOf, message, startTask, TestStore, type User } from "../testing/test-store.ts";
import { backUp } from "./backup.ts";
import { decodeArchive, encodeArchive } from "./codec.ts";
import { packSession } from "./move.ts";
import { receiveSession } from "./receive.ts";
import { restore } from "./restore.ts";

const sourceOf = (bytes: Buffer) => () => Readable.from([bytes]);

/** The archive with its records changed and its checksum made again, as anyone could. */
async function forge(archive: Buffer, change: (records: any[]) => any[]) {
  const records = [];
  for await (const record of decodeArchive(sourceOf(archive))) records.push(record);
  return buffer(encodeArchive((records[0] as any).store_id, Readable.from(change(records.slice(1)))));
}

describeStore((t) => {
  /** The source is always PGlite, so on Postgres this also moves a store between engines. */
  const source = new TestStore();
  let admin: User;
  let owner: User;
  let session_id: string;
  let token: string;
  let archive: Buffer;
  const restoreHere = (bytes: Buffer, skipExisting = false) =>
    restore(t.store, admin.caller, sourceOf(bytes), { skipExisting });

  beforeAll(async () => {
    await source.open("pglite");
    admin = await t.user("root", { role: "admin" });
    owner = await source.user("alice", { role: "admin", direct: true });
    ({ session_id } = await richSession(owner, await source.user("bob")));
    await owner.erase({ session_id, text: "floats", apply: true });
    await owner.setSetting({ key: "retention.max_backups", value: 3 });
    ({ token } = await owner.createToken({ user: "bob", role: "writer" }));
    archive = await buffer(await backUp(source.store, owner.caller));
  });
  afterAll(() => source.close());

  test("a cut, changed or forged archive is refused, and nothing changes", async () => {
    const before = await dumpTables(t.store.db);
    const lines = gunzipSync(archive).toString();
    const isMessage = (record: any) => record.type === "message.user";
    const damaged = [
      archive.subarray(0, archive.length - 20),
      gzipSync(lines.slice(0, lines.lastIndexOf("{"))),
      gzipSync(lines.replace("Carrying on", "Carrying in")),
      gzipSync(lines + lines),
      await forge(archive, (records) =>
        records.map((record) => (isMessage(record) ? { ...record, body: '{"text":"x"}' } : record)),
      ),
      await forge(archive, (records) => records.filter((record) => !record.body?.includes("Fix the cart total."))),
      await forge(archive, (records) => records.flatMap((record) => (isMessage(record) ? [record, record] : [record]))),
      await forge(archive, (records) => records.filter((record) => record.record !== "blob")),
    ];
    for (const bytes of damaged) await expect(restoreHere(bytes)).rejects.toMatchObject({ code: "integrity_failure" });
    for (const bytes of [Buffer.alloc(0), Buffer.from("hello\n"), gzipSync(Buffer.alloc(50_000_000))]) {
      await expect(restoreHere(bytes)).rejects.toThrow("not an archive");
    }
    await expect(restoreHere(gzipSync(lines.replace('"version":1', '"version":2')))).rejects.toThrow(
      "newer than this program",
    );
    expect(await dumpTables(t.store.db)).toEqual(before);
  });

  test("any mutation of an archive's bytes is refused with a clear error", async () => {
    const plain = gunzipSync(archive);
    await fc.assert(
      fc.asyncProperty(fc.nat(plain.length - 2), fc.integer({ min: 1, max: 255 }), async (at, flip) => {
        const mutated = Buffer.from(plain);
        mutated[at]! ^= flip;
        return restoreHere(mutated).then(() => false, isContinuityError);
      }),
      { seed: 8, numRuns: 100 },
    );
  });

  test("any value in any field of a record, under a sound checksum, is taken in or refused with a clear error", async () => {
    const awkward = fc.constantFrom("\0", "\ud800", "{}", "0000-01-01T00:00:00Z", 0, -1, 2 ** 31, null);
    const records = gunzipSync(archive).toString().trimEnd().split("\n").length - 2;
    const change = fc.tuple(fc.nat(records - 1), fc.nat(), fc.oneof(awkward, fc.jsonValue({ maxDepth: 1 })));
    const property = fc.asyncProperty(change, async ([index, field, value]) => {
      const forged = await forge(archive, (all) => {
        const names = Object.keys(all[index]);
        // The session twice over makes every restore fail at its very end, and so leave the store empty.
        const again = all.find(({ record }) => record === "session");
        return [...all.with(index, { ...all[index], [names[field % names.length]!]: value }), again];
      });
      return restoreHere(forged).then(() => false, isContinuityError);
    });
    await fc.assert(property, { seed: 9, numRuns: 100 });
  });

  test("a restore brings every head, author, blob, token and setting, and never overwrites", async () => {
    expect(await restoreHere(archive)).toMatchObject({ sessions: 1, skipped: [] });
    const { branches } = await owner.listBranches({ session_id });
    expect((await t.alice.listBranches({ session_id })).branches).toEqual(branches);
    for (const { name } of branches)
      expect(await logOf(t.alice, session_id, name)).toEqual(await logOf(owner, session_id, name));
    expect((await t.alice.verify({})).valid).toBe(true);
    expect((await t.alice.scrubTexts({ session_id, texts: ["floats"] })).texts).toEqual(["[erased]"]);
    expect((await t.alice.getSettings({})).retention.max_backups).toBe(3);
    expect((await authenticate(t.store, token)).user).toBe("bob");

    await expect(restoreHere(archive)).rejects.toMatchObject({ code: "conflict" });
    expect(await restoreHere(gunzipSync(archive), true)).toMatchObject({ sessions: 0, skipped: [session_id] });
  });

  test("a backup holds the store as it stood when it began, while writes go on", async () => {
    const task = await startTask(t.alice);
    await task.say("before the backup");
    const stream = await backUp(t.store, admin.caller);
    await task.say("during the backup");
    const taken = await buffer(stream);
    expect(gunzipSync(taken).toString()).not.toContain("during the backup");

    await t.alice.deleteSession({ session_id: task.session_id, apply: true });
    expect(await restoreHere(taken, true)).toMatchObject({ sessions: 1, events: 3, revived: [task.session_id] });
    await task.say("after the restore");
    expect((await t.alice.verify({ session_id: task.session_id })).valid).toBe(true);
  });

  test("a pushed session keeps its hashes, shows its authors as claimed, and is sealed at its source", async () => {
    const { session_id, snapshot } = await richSession(owner, await source.user("bob"));
    const [carol, bob] = [await t.user("carol"), await t.user("bob")];
    await owner.sealSession({ session_id, moved_to: "https://team.example" });
    const packed = sourceOf(await buffer(await packSession(source.store, owner.caller, session_id)));
    const push = (user: User) => receiveSession(t.store, user.caller, packed, { session_id, project: "shop" });

    await expect(push(await t.user("outsider", { projects: ["other"] }))).rejects.toMatchObject({ code: "denied" });
    expect([(await push(carol)).added, (await push(carol)).added]).toEqual([true, false]);
    await expect(startTask(owner, { session_id })).rejects.toThrow("sealed");

    const here = await logOf(owner, session_id, "main");
    const there = await logOf(carol, session_id, "main");
    expect(there.slice(0, here.length)).toEqual(here.map((event) => ({ ...event, author_claimed: true })));
    expect(there.slice(here.length)).toMatchObject([
      { type: "session.moved", author: "carol" },
      { type: "lease.ended" },
    ]);
    expect(await carol.getSession({ session_id })).toMatchObject({ owner: "carol", project: "shop", moved_to: null });

    const load = { snapshot_id: snapshot.snapshot_id, expect_hash: snapshot.sha256 };
    await carol.loadSnapshot(load);
    await expect(bob.loadSnapshot(load)).rejects.toMatchObject({ code: "denied" });
    const { run_id } = (await carol.listRuns({ session_id })).runs.at(-1)!;
    await carol.appendEvents({ session_id, run_id, events: [message("carrying on here")] });

    const before = await carol.listBranches({ session_id });
    await admin.rebuild({});
    expect(await carol.listBranches({ session_id })).toEqual(before);
    expect((await carol.verify({ session_id })).valid).toBe(true);
  });
});
