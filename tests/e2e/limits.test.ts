// Every limit, with each process under a cap on its memory that reading the input whole would break.
import { spawnSync } from "node:child_process";
import { chmodSync, truncateSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { useProduct } from "@agent-continuity/tests/product";
import { describeWithPostgres } from "@agent-continuity/tests/services";
import { HttpUser, newEventId, Team } from "@agent-continuity/tests/team";

const MIB = 1024 * 1024;
/** The cap also counts what Node reserves before it runs anything, which is 50 MiB in Node 20 and 560 in Node 26. */
const CAP_MIB = 590 + emptyNodeMib();

function emptyNodeMib() {
  const { stdout } = spawnSync(process.execPath, ["-p", 'fs.readFileSync("/proc/self/status", "utf8")']);
  return Math.ceil(Number(/VmData:\s*(\d+)/.exec(String(stdout))?.[1] ?? 0) / 1024);
}

describeWithPostgres("under a cap on memory", () => {
  let team: Team;
  afterAll(() => team.stopAll());
  const product = useProduct("postgres");
  let user: HttpUser;
  let task: Awaited<ReturnType<HttpUser["startTask"]>>;
  let hugeFile: string;

  beforeAll(async () => {
    team = new Team(product);
    const token = await team.firstToken();
    const node = product.write(
      "capped/node",
      `#!/bin/sh\nulimit -d ${CAP_MIB * 1024}\nexec "${process.execPath}" "$@"`,
    );
    chmodSync(node, 0o755);
    product.env.PATH = `${path.dirname(node)}${path.delimiter}${product.env.PATH}`;
    user = new HttpUser((await team.serve()).url, token);
    task = await user.startTask();
    hugeFile = product.write("huge", "Sparse, so it takes no room.");
    truncateSync(hugeFile, 8192 * MIB);
  });

  afterEach(async () => {
    const { events } = (await user.get(`${task.path}/events`)).body;
    expect(events.map(({ type }: any) => type)).toEqual(["session.created", "run.started"]);
  });

  const refusalOf = (...args: string[]) => product.failure(args, { env: user.env });
  const nested = (depth: number) => "[".repeat(depth) + "]".repeat(depth);
  const copies = (text: string, mebibytes: number) => text.repeat((mebibytes * MIB) / text.length);

  const snapshot = ["--profile", "p", "--profile-version", "1"];
  const tool = ["--name", "shell", "--text", "done"];
  test.each<[string, string, () => string[]]>([
    ["a message", "16 MiB", () => ["append-user", task.run_id, "--input-file", hugeFile]],
    ["a reply that never ends", "16 MiB", () => ["append-assistant", task.run_id, "--input-file", "/dev/zero"]],
    ["a snapshot", "64 MiB", () => ["snapshot-save", task.session_id, "--input-file", hugeFile, ...snapshot]],
    ["an artifact", "64 MiB", () => ["artifact-add", task.session_id, "--kind", "log", "--path", hugeFile, "--copy"]],
    ["nesting", "256", () => ["append-tool", task.run_id, ...tool, "--arguments", nested(257)]],
    ["endless nesting", "256", () => ["append-tool", task.run_id, ...tool, "--arguments", nested(50_000)]],
    ["a small budget", "200", () => ["resume", task.session_id, "--budget-tokens", "199"]],
    ["a large budget", "200,?000", () => ["expand", task.session_id, "--budget-tokens", "200001"]],
  ])("a command refuses %s past its limit, and names %s", async (_what, limit, args) => {
    expect(await refusalOf(...args())).toMatchObject({ exit: 2, message: expect.stringMatching(limit) });
  });

  const message = (text: string) => ({ event_id: newEventId(), type: "message.user", text });
  const plan = (length: number) => ({
    events: [{ event_id: newEventId(), type: "plan.updated", mode: "merge", items: Array(length).fill(1) }],
  });
  const call = (input: string) =>
    `{"events":[{"event_id":"${newEventId()}","type":"tool.called","name":"x","input":${input}}]}`;
  test.each<[string, string, () => unknown]>([
    ["a message", "16 MiB", () => ({ events: [message("a".repeat(16 * MIB + 1))] })],
    ["a request", "32 MiB", () => ({ events: [1, 2, 3].map(() => message(copies("a", 11))) })],
    ["one event too many", "1,?000", () => ({ events: Array.from({ length: 1001 }, () => message("a")) })],
    ["millions of events", "1000000 JSON values", () => `{"events":[${copies("{},", 31)}{}]}`],
    ["a few hundred thousand events", "1,?000 events", () => `{"events":[${copies("{},", 1)}{}]}`],
    ["millions of values", "1000000 JSON values", () => call(`[${copies("[],", 15)}[]]`)],
    ["a list of faulty items", "100000 JSON values", () => plan(999_000)],
    ["nesting", "256", () => call(nested(257))],
    ["endless nesting", "256", () => call(nested(15 * MIB))],
  ])("the API refuses %s past its limit, and names %s", async (_what, limit, body) => {
    expect((await user.post(task.eventsPath, body())).body.error.message).toMatch(new RegExp(limit));
  });

  test("the API can describe as many faulty items as it admits", async () => {
    expect((await user.post(task.eventsPath, plan(99_000))).body.error.message).toContain("items[0] must be an object");
  });

  test("the API refuses content past 64 MiB, and a budget out of range", async () => {
    const content_base64 = Buffer.alloc(64 * MIB + 1).toString("base64");
    const saved = await user.post(`${task.path}/snapshots`, { profile: "p", profile_version: "1", content_base64 });
    expect(saved.body.error).toMatchObject({ code: "limit_exceeded", message: expect.stringContaining("64 MiB") });
    for (const budget of [199, 200_001]) {
      expect((await user.get(`${task.path}/resume?budget_tokens=${budget}`)).body.error.message).toContain("200");
    }
  });

  test("the API takes and serves more content at once than it has memory for", async () => {
    const { path: session } = await user.startTask();
    const content_base64 = Buffer.alloc(48 * MIB, "squeezable").toString("base64");
    const body = JSON.stringify({ profile: "p", profile_version: "1", content_base64 });
    const saved = await Promise.all([1, 2, 3].map(() => user.post(`${session}/snapshots`, body)));
    const lengths = [...saved, ...saved].map(async ({ body: { snapshot_id, sha256 } }) => {
      const reply = await user.fetch(`/v1/snapshots/${snapshot_id}?expect_hash=${sha256}`);
      return (await reply.arrayBuffer()).byteLength;
    });
    expect(Math.min(...(await Promise.all(lengths)))).toBeGreaterThan(content_base64.length);
  });

  /** A gzip file may have many members, so a small one can expand to 16 GiB. */
  function bomb(start: string, filling: string): string {
    const member = gzipSync(copies(filling, 4));
    return product.write("bomb.gz", Buffer.concat([gzipSync(start), ...Array(4096).fill(member)]));
  }

  const line = (record: object) => `${JSON.stringify(record)}\n`;
  const digits = "0".repeat(32);
  const format = { format: "agent-continuity-archive", version: 1 };
  const header = line({ record: "header", ...format, store_id: `store_${digits}`, created_at: new Date() });
  const sessions = ["1", "2"].map((digit) => line({ record: "session", session_id: `sess_${digit.repeat(32)}` }));

  test.each([
    ["zeros", "", "\0", "not an archive"],
    ["one endless line", header, "a", "128 MiB"],
    ["blank lines", header, "\n", "damaged"],
    ["sound records, over and over", header, sessions.join(""), "repeats"],
  ])("restore refuses a file that expands to %s", async (_what, start, filling, reason) => {
    expect((await refusalOf("restore", bomb(start, filling))).message).toContain(reason);
  });

  test.each(["[", "{},"])("restore refuses a record of millions of %s", async (filling) => {
    const file = product.write("dense.gz", gzipSync(`${header}[${copies(filling, 60)}\n`));
    expect(await refusalOf("restore", file)).toMatchObject({ exit: 6 });
  });

  test("import refuses gzip and zstd that expand without end", async () => {
    const [frameHeader, blockOfSpaces] = ["28b52ffd0058", "02001020"];
    const zstd = product.write("bomb.zst", Buffer.from(frameHeader + blockOfSpaces.repeat(200_000), "hex"));
    for (const file of [bomb("", line({ role: "user", text: "again" })), zstd]) {
      expect(await refusalOf("import", file)).toMatchObject({ exit: 2, code: "limit_exceeded" });
    }
  });
});
