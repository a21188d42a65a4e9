import { execFileSync } from "node:child_process";
import { createInterface } from "node:readline";
import { type Started, useProduct } from "@agent-continuity/tests/product";

const product = useProduct();
let server: Started;
let replies: AsyncIterator<string>;
let greeting: any;
let sessionId: string;
let requests = 0;

async function ask(method: string, params: object = {}) {
  server.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: ++requests, method, params })}\n`);
  return JSON.parse((await replies.next()).value).result;
}

async function call(name: string, input: object) {
  const { content, isError = false } = await ask("tools/call", { name, arguments: input });
  return { text: content[0].text as string, isError };
}

beforeAll(async () => {
  execFileSync("git", ["init", "--quiet", product.root]);
  sessionId = (await product.json(["create", "--title", "Fix the cart"])).session_id;
  const { run_id } = await product.json(["begin-run", sessionId, "--agent", "claude"]);
  await product.json(["append-user", run_id, "--text", "Make the cart total count quantities."]);
  await product.json(["append-tool", run_id, "--name", "shell", "--text", "the voucher table is in legacy.sql"]);

  server = product.start(["mcp"]);
  replies = createInterface({ input: server.child.stdout })[Symbol.asyncIterator]();
  const clientInfo = { name: "test", version: "1" };
  greeting = await ask("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
  server.child.stdin.write('{"jsonrpc":"2.0","method":"notifications/initialized"}\n');
});

afterAll(() => void server.child.kill());

test("the instructions name every tool, and say which of them write", async () => {
  const { tools } = await ask("tools/list");
  expect(tools.map(({ name }: any) => name)).toEqual([
    "list",
    "resume",
    "expand",
    "search",
    "checkpoint",
    "notes",
    "remember",
    "blame",
    "activity",
  ]);
  for (const { name, annotations } of tools) {
    expect(greeting.instructions).toContain(name);
    expect(annotations.readOnlyHint).toBe(name !== "checkpoint" && name !== "remember");
  }
});

test("what checkpoint records, resume gives back without being told the session", async () => {
  const note = { decisions: ["Keep prices in cents"], next_actions: ["Run the cart test"] };
  expect(await call("checkpoint", { session_id: sessionId, ...note })).toMatchObject({ isError: false });

  const { text } = await call("resume", {});
  for (const fact of [sessionId, "count quantities", "Keep prices in cents", "Run the cart test"])
    expect(text).toContain(fact);
});

test("a person and an agent correct the checkpoint, and the agent cannot end what the person stated", async () => {
  const stated = await product.json(["checkpoint", sessionId, "--goal", "Fix the total", "--rule", "Round last"]);
  const rule = stated.checkpoint.rules.find(({ source }: any) => source === "stated");
  const [action] = stated.checkpoint.noted_actions;
  expect(await call("checkpoint", { drop: [rule.id] })).toMatchObject({
    isError: true,
    text: expect.stringContaining("A person stated"),
  });
  expect(await call("checkpoint", { done: [action.id], rules: ["Use cents"] })).toMatchObject({ isError: false });

  const shown = await product.text(["checkpoint", sessionId, "--format", "text"]);
  expect(shown).toContain(`[${rule.id}] Round last`);
  expect(shown).toContain("Use cents (noted by an agent)");
  expect(shown).not.toContain("Run the cart test");
  const { checkpoint } = await product.json(["checkpoint", sessionId.slice(0, 13), "--drop", `[${rule.id}]`]);
  expect(checkpoint.goal.text).toBe("Fix the total");
  expect(JSON.stringify(checkpoint)).not.toContain("Round last");
});

test("list, search and expand find the task and its history", async () => {
  expect(JSON.parse((await call("list", {})).text).sessions).toMatchObject([
    { session_id: sessionId, agent: "claude" },
  ]);
  expect(JSON.parse((await call("list", { project: "another" })).text).sessions).toEqual([]);
  expect(JSON.parse((await call("search", { query: "voucher" })).text).hits).toMatchObject([{ session_id: sessionId }]);
  expect(JSON.parse((await call("search", { query: "voucher", kind: "request", since: "3d" })).text).hits).toEqual([]);
  expect((await call("activity", {})).text).toContain("Fix the cart");

  const [cursor] = /cur_[\w-]+/.exec((await call("resume", { brief: true })).text)!;
  expect((await call("expand", { cursor, query: "voucher" })).text).toContain("legacy.sql");
  expect((await call("expand", { session_id: sessionId, query: "voucher" })).text).toContain("legacy.sql");
});

test("an agent reads the project's notes, and its own is marked until a person confirms it", async () => {
  const { id } = JSON.parse((await call("remember", { text: "Vouchers live in legacy.sql" })).text);
  await product.json(["remember", "Deploy on Tuesdays"]);
  expect((await call("notes", { files: ["db/legacy.sql"] })).text).toMatch(/not confirmed\) Vouchers.*\n.*: Deploy/);

  await product.json(["remember", "--confirm", id]);
  expect((await call("resume", {})).text).toMatch(/\n- \S+: Vouchers live in legacy.sql/);
});

test("blame gives the request behind lines, and shows nothing of any file", async () => {
  const content =
    "export function total(items) {\n  return items.reduce((sum, item) => sum + item.cents * item.count, 0);\n}\n";
  const file_path = product.write("cart.js", `${content}const typedByHand = "marzipan";\n`);
  const { run_id } = await product.json(["begin-run", sessionId, "--agent", "codex"]);
  await product.json(["append-user", run_id, "--text", "Sum the cart in cents."]);
  const input = JSON.stringify({ file_path, content });
  await product.json(["append-tool", run_id, "--name", "write", "--arguments", input, "--text", "ok"]);

  const { text } = await call("blame", { file: "cart.js" });
  expect(JSON.parse(text)).toMatchObject({
    written: [{ lines: "1-3", session_id: sessionId, agent: "codex", request: "Sum the cart in cents." }],
    unknown_lines: "4",
  });
  expect(text).not.toMatch(/marzipan|reduce/);
  expect(await call("blame", { file: "../cart.js" })).toMatchObject({
    isError: true,
    text: expect.stringContaining("outside"),
  });
});

test("no tool shows a snapshot's content", async () => {
  const content = "marmalade".repeat(4);
  const profile = ["--profile", "forager", "--profile-version", "1"];
  await product.json(["snapshot-save", sessionId, "--input-file", "-", ...profile], { input: content });

  const results = [
    await call("list", {}),
    await call("resume", { session_id: sessionId }),
    await call("expand", { session_id: sessionId }),
    await call("expand", { session_id: sessionId, query: content }),
    await call("search", { query: content }),
  ];
  expect(results.filter(({ isError }) => isError)).toEqual([]);
  expect(JSON.stringify(results)).not.toMatch(new RegExp(`marmalade|${btoa(content)}`));
});

test("a failure is the tool's answer, and the server carries on until its input closes", async () => {
  server.child.stdin.write("not json\n");
  expect(await call("resume", { session_id: "nope" })).toEqual({
    isError: true,
    text: expect.stringContaining("not_found"),
  });
  expect(await call("resume", { budget_tokens: 1 })).toMatchObject({ isError: true });

  server.child.stdin.end();
  expect((await server.finished).code).toBe(0);
});
