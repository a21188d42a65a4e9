import { createHash, randomBytes } from "node:crypto";
import { sha256Hex } from "@agent-continuity/core/log/chain";
import { unpackWork, packWork } from "@agent-continuity/core/work/pack";
import { sql } from "kysely";
import { tablesHolding } from "../testing/tables.ts";
import { describeStore, startTask } from "../testing/test-store.ts";
import { listBlobs } from "./blobs.ts";

const idOf = (text: string) => createHash("sha1").update(text).digest("hex");
const objectsOf = (files: string[]) =>
  files.map((text) => ({ id: idOf(text), type: "blob" as const, data: Buffer.from(text) }));
const packedWorkOf = async (files: string[]) =>
  (await packWork({ requires: [], objects: objectsOf(files) })).toString("base64");

describeStore((t) => {
  /** Records as a client does: it sends only what the latest work lacks. */
  async function record(session_id: string, files: string[], fields: object = {}) {
    const { workspace: latest, objects } = await t.alice.getWorkspace({ session_id, objects: true });
    return t.alice.recordWorkspace({
      session_id,
      base_commit: null,
      head_commit: null,
      tree: idOf(files.join()),
      git_branch: "main",
      unpushed_commits: 0,
      changed_files: [],
      withheld_files: [],
      parent: latest?.event_id ?? null,
      reuses: latest?.event_id,
      objects: files.map(idOf),
      content_base64: await packedWorkOf(files.filter((text) => !objects!.includes(idOf(text)))),
      ...fields,
    });
  }

  async function filesOf(session_id: string, at?: number) {
    const { workspace, content_base64 } = await t.alice.getWorkspace({ session_id, at, content: true });
    const content = Buffer.from(content_base64!, "base64");
    expect(workspace).toMatchObject({ sha256: sha256Hex(content), size: content.length });
    return unpackWork(content).objects.map(({ data }) => data.toString());
  }

  test("an object is stored once, and each record comes back whole", async () => {
    const { session_id } = await startTask(t.alice);
    const large = randomBytes(50_000).toString("hex");
    const first = await record(session_id, [large, "one"]);
    await record(session_id, ["two"]);
    const third = await record(session_id, [large, "three"]);

    expect([first.size > 100_000, third.size < 1000]).toEqual([true, true]);
    expect(await filesOf(session_id, first.position)).toEqual([large, "one"]);
    expect(await filesOf(session_id)).toEqual([large, "three"]);
    expect(await record(session_id, [large, "three"])).toMatchObject({ added: false, position: third.position });
    await expect(record(session_id, ["x"], { objects: [idOf("never sent")] })).rejects.toMatchObject({
      code: "conflict",
    });
  });

  test("work that did not grow from the latest is kept, and takes its place only on purpose", async () => {
    const { session_id } = await startTask(t.alice);
    const { event_id: parent } = await record(session_id, ["first"]);
    await record(session_id, ["second"]);

    const stale = await record(session_id, ["beside"], { parent });
    expect(stale).toMatchObject({ added: true, stale: true });
    expect(await record(session_id, ["beside"], { parent })).toMatchObject({ added: false });
    expect([await filesOf(session_id), await filesOf(session_id, stale.position)]).toEqual([["second"], ["beside"]]);

    await record(session_id, ["beside"], { parent, replace: true });
    expect(await filesOf(session_id)).toEqual(["beside"]);
  });

  test("the list has the latest records, and fewer when they are large", async () => {
    const { session_id } = await startTask(t.alice);
    const listed = async (limit?: number) =>
      (await t.alice.listWorkspaces({ session_id, limit })).workspaces.map(({ position }) => position);
    const positions = [];
    for (const text of ["one", "two", "three"]) positions.push((await record(session_id, [text])).position);
    expect(await listed(2)).toEqual(positions.slice(1));

    const large = await record(session_id, ["four"], { changed_files: ["a ".repeat(4.5 * 2 ** 20)] });
    expect(await listed()).toEqual([large.position]);
  });

  test("an erasure takes only the objects that hold the text, and they cannot come back", async () => {
    const { session_id } = await startTask(t.alice);
    const first = await record(session_id, ["shared", "has marmalade in it"]);
    await record(session_id, ["shared", "clean"]);
    await t.alice.erase({ session_id, text: "marmalade", apply: true });

    expect(await tablesHolding(t.store.db, "marmalade")).toEqual([]);
    expect(await filesOf(session_id)).toEqual(["shared", "clean"]);
    await expect(filesOf(session_id, first.position)).rejects.toMatchObject({ code: "gone" });
    await expect(record(session_id, ["more marmalade"])).rejects.toMatchObject({ code: "conflict" });
    const content_base64 = await packedWorkOf(["clean", "more marmalade"]);
    expect(await t.alice.screenWorkspace({ session_id, content_base64, paths: ["a", "marmalade.txt"] })).toEqual({
      objects: [idOf("more marmalade")],
      paths: ["marmalade.txt"],
    });
    expect(await t.alice.verify({ session_id })).toMatchObject({ findings: [] });
  });

  test("erasing a whole record spares the objects that others need", async () => {
    const { session_id } = await startTask(t.alice);
    const { event_id } = await record(session_id, ["shared", "only here"]);
    await record(session_id, ["shared"]);
    await t.alice.erase({ session_id, event_id, apply: true });

    expect(await listBlobs(t.store.db, session_id)).not.toContain(sha256Hex("only here"));
    expect(await filesOf(session_id)).toEqual(["shared"]);
  });

  test("verify finds an object that was changed, and a reader is not given it", async () => {
    const { session_id } = await startTask(t.alice);
    await record(session_id, ["original"]);
    await t.store.db.transaction().execute(async (db) => {
      await sql`alter table blobs disable trigger append_only`.execute(db);
      await sql`update blobs set content = 'tampered' where sha256 = ${sha256Hex("original")}`.execute(db);
      await sql`alter table blobs enable trigger append_only`.execute(db);
    });

    expect(await t.alice.verify({ session_id })).toMatchObject({ findings: [{ kind: "changed_blob" }] });
    await expect(filesOf(session_id)).rejects.toMatchObject({ code: "integrity_failure" });
  });
});
