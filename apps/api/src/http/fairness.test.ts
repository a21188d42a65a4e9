// The API in this process, with small shares and a short patience, over real sockets.
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { type ClientRequest, type IncomingMessage, request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { Caller } from "@agent-continuity/store/access/caller";
import { TestStore } from "@agent-continuity/store/testing/test-store";
import { eventually } from "@agent-continuity/tests/eventually";
import { HttpUser } from "@agent-continuity/tests/team";
import { createLogger } from "@agent-continuity/worker/logger";
import { buildApp } from "../app.ts";
import { createMetrics } from "../metrics.ts";
import { bearerToken } from "../serve/bearer.ts";
import { Load } from "./load.ts";
import { Turns } from "./turns.ts";

const MIB = 1024 * 1024;
const STALL_MS = 300;
const t = new TestStore();
const callers: Record<string, Caller> = {};
const opened: ClientRequest[] = [];
let closeApp: () => Promise<unknown>;

async function serve(stallMs?: number) {
  const load = new Load({
    whole: { requests: 100, streams: 4, bodyBytes: 2 * MIB },
    share: { requests: 20, streams: 2, bodyBytes: MIB },
  });
  const app = buildApp({
    store: t.store,
    identify: (incoming) => callers[bearerToken(incoming)!]!,
    pingDatabase: async () => {},
    log: createLogger("api", "error", process.stderr.fd),
    metrics: createMetrics(t.store, undefined),
    load,
    stallMs,
  });
  const url = await app.listen({ host: "127.0.0.1", port: 0 });
  closeApp = () => (app.server.closeAllConnections(), app.close());
  const [ana, ben, cai] = ["ana", "ben", "cai"].map((name) => new HttpUser(url, name)) as [
    HttpUser,
    HttpUser,
    HttpUser,
  ];
  return { load, ana, ben, cai, task: await ana.startTask() };
}

/** With `sent`, it is a POST whose body stops after so many bytes. */
function open(user: HttpUser, path: string, sent?: number) {
  const headers = { authorization: `Bearer ${user.token}`, ...(sent && { "content-length": 32 * MIB }) };
  const pending = request(user.url + path, { method: sent ? "POST" : "GET", headers, agent: false }).on(
    "error",
    () => {},
  );
  opened.push(pending);
  if (sent) pending.write(" ".repeat(sent));
  else pending.end();
  return pending;
}

const replyTo = async (pending: ClientRequest) => (await once(pending, "response"))[0] as IncomingMessage;
const follow = async (user: HttpUser, path: string) => (await replyTo(open(user, `${path}/events/stream`))).statusCode;

beforeAll(async () => {
  await t.open("pglite");
  for (const name of ["ana", "ben", "cai"]) callers[name] = (await t.user(name)).caller;
});
afterEach(async () => {
  for (const pending of opened.splice(0)) pending.destroy();
  await closeApp?.();
});
afterAll(() => t.close());

test("a user's streams end at their share, and everyone's streams leave room for requests", async () => {
  const { ana, ben, cai, task, load } = await serve();
  const statuses = [];
  for (const user of [ben, ben, ben, cai, cai, ana]) statuses.push(await follow(user, task.path));
  expect(statuses).toEqual([200, 200, 429, 200, 200, 503]);
  expect((await task.say("still served")).status).toBe(200);
  expect((await ben.get("/v1/sessions")).status).toBe(200);

  for (const pending of opened) pending.destroy();
  await eventually(() => expect(load.requests).toBe(0));
  expect(await follow(ben, task.path)).toBe(200);
});

test("stalled uploads take only their sender's share, and never shut out an ordinary write", async () => {
  const { ben, cai, task, load } = await serve();
  for (let count = 0; count < 8; count++) open(ben, "/v1/sessions", 10);
  const tooMuch = await replyTo(open(ben, "/v1/sessions", 2 * MIB));
  expect([tooMuch.statusCode, tooMuch.headers["retry-after"]]).toEqual([429, "1"]);
  expect((await task.say("x".repeat(MIB / 2))).status).toBe(200);

  for (const user of [ben, cai]) open(user, "/v1/sessions", MIB);
  await eventually(async () => expect((await task.say("x".repeat(MIB / 2))).status).toBe(503));
  expect((await task.say("a small one")).status).toBe(200);
  for (const pending of opened) pending.destroy();
  await eventually(() => expect(load.requests).toBe(0));
});

test("a client that stops sending or reading is hung up on, and one that waits for events is not", async () => {
  const { ana, task, load } = await serve(STALL_MS);
  const content = randomBytes(12 * MIB + 1);
  const [sha256, content_base64] = [createHash("sha256").update(content).digest("hex"), content.toString("base64")];
  const artifact = { kind: "log", path: "é.log", content_base64, size: content.length, sha256 };
  const { artifact_id } = await t.alice.addArtifact({ session_id: task.session_id, ...artifact });

  const waiting = await replyTo(open(ana, `${task.path}/events/stream`));
  await replyTo(open(ana, `/v1/artifacts/${artifact_id}`));
  await new Promise((resolve) => open(ana, "/v1/sessions", 10).on("close", resolve));
  await eventually(() => expect(load.requests).toBe(1));
  await sleep(2 * STALL_MS);
  expect([waiting.destroyed, load.requests]).toEqual([false, 1]);
});

test("content larger than a share of memory goes up and comes down unchanged, many at a time", async () => {
  const { ana, task } = await serve();
  const content_base64 = randomBytes(4 * MIB + 1).toString("base64");
  const save = (text: string) =>
    ana.post(`${task.path}/snapshots`, { content_base64: text, profile: "é", profile_version: "1" });
  const [{ body: saved }, refused] = await Promise.all([save(content_base64), save(`${content_base64}*`)]);
  expect(refused.body.error.message).toContain("not base64");

  const path = `/v1/snapshots/${saved.snapshot_id}?expect_hash=${saved.sha256}`;
  for (const { body } of await Promise.all(Array.from({ length: 8 }, () => ana.get(path)))) {
    expect({ ...body, content_base64: body.content_base64 === content_base64 }).toEqual({
      ...saved,
      content_base64: true,
    });
  }
});

test("a turn that ends goes to another user before the same user's next", async () => {
  const turns = new Turns({ perUser: 1, total: 1 });
  const order: string[] = [];
  await Promise.all(
    ["ana", "ana", "ana", "ben"].map(async (user) => {
      const end = await turns.take(user);
      order.push(user);
      end();
    }),
  );
  expect(order).toEqual(["ana", "ben", "ana", "ana"]);
});
