import { readFileSync } from "node:fs";
import { installedPath } from "@agent-continuity/home/installation";
import { ClaudeConversation, messagesOf } from "@agent-continuity/tests/conversations";
import { eventually } from "@agent-continuity/tests/eventually";
import { gatewayTo } from "@agent-continuity/tests/gateway";
import { useProduct } from "@agent-continuity/tests/product";

const product = useProduct();

const newSession = async (): Promise<string> => (await product.json(["create", "--title", "Cart"])).session_id;
const stream = (agent: string, name: string) => installedPath("tests/fixtures", agent, "stream", `${name}.jsonl`);
const sh = (script: string) => ["--", "sh", "-c", script];
const argsFor = (session: string, text: string) => ["--session-id", session, "--agent", "bot", "--text", text];
const RUN = { bin: "agent-continuity-run" };

test("the command gets the text, and its output and exit code pass through", async () => {
  const session = await newSession();
  const script = "tr a-z A-Z; echo oops >&2; exit 3";
  const finished = await product.run([...argsFor(session, "héllo 你好"), ...sh(script)], RUN);

  expect(finished).toEqual({ code: 3, stdout: "HéLLO 你好", stderr: "oops\n" });
  expect((await product.log(session)).slice(1)).toMatchObject([
    { type: "run.started", agent: "bot" },
    { type: "message.user", text: "héllo 你好" },
    { type: "message.assistant", text: "HéLLO 你好", status: "partial" },
    { type: "run.finished", status: "failed" },
  ]);
});

test("the user's message is recorded before the command starts", async () => {
  const session = await newSession();
  const command = ["--", installedPath("bin/agent-continuity"), "log", session];
  expect(await product.text([...argsFor(session, "first things first"), ...command], RUN)).toContain(
    "first things first",
  );
});

test("with --resume the packet comes first, and is not recorded again even if the command repeats it", async () => {
  const session = await newSession();
  await product.text([...argsFor(session, "Fix the cart total."), ...sh("echo Done.")], RUN);
  const input = await product.text([...argsFor(session, "Now add discounts."), "--resume", "--", "cat"], RUN);

  expect(input).toMatch(/^\[agent-continuity packet .*Fix the cart total\..*\nNow add discounts\.$/s);
  expect((await messagesOf(product, session)).slice(2)).toEqual(["Now add discounts.", "Now add discounts."]);
});

test("a wrapper that is killed leaves a partial reply, with no secret in it", async () => {
  const session = await newSession();
  const key = `ghp_${"a1B2c3".repeat(6)}`;
  const script = `printf 'Half of ${key.slice(0, 9)}'; sleep 0.1; echo '${key.slice(9)} a reply.'; while kill -0 $PPID; do sleep 0.1; done`;
  const { child, output, finished } = product.start([...argsFor(session, "Go"), ...sh(script)], RUN);
  await eventually(() => expect(output.stdout).toContain("a reply."));
  child.kill("SIGKILL");
  await finished;

  expect((await product.log(session)).slice(-2)).toMatchObject([
    { type: "message.assistant", status: "partial", text: expect.stringMatching(/^Half of \[REDACTED.*\] a reply\./) },
    { type: "run.finished", status: "partial", stop_reason: "interrupted" },
  ]);
});

test("a signal reaches the command, and the run ends as interrupted", async () => {
  const session = await newSession();
  const { child, output, finished } = product.start([...argsFor(session, "Go"), ...sh("echo up; exec sleep 600")], RUN);
  await eventually(() => expect(output.stdout).toBe("up\n"));
  child.kill("SIGTERM");

  expect((await finished).code).toBe(143);
  expect((await product.log(session)).at(-1)).toMatchObject({ status: "partial", stop_reason: "interrupted" });
});

test("a store that is down does not stop the command, and gets the run later", async () => {
  const session = await newSession();
  const gateway = await gatewayTo(product);
  gateway.become("reset");
  const env = { AGENT_CONTINUITY_URL: gateway.url, AGENT_CONTINUITY_HOME: `${product.root}/offline` };
  const finished = await product.run([...argsFor(session, "Go"), "--resume", "--", "cat"], { ...RUN, env });

  expect(finished).toMatchObject({
    code: 0,
    stdout: "Go",
    stderr: expect.stringContaining("without the resume packet"),
  });
  gateway.become("pass");
  await product.text(["recover"], { env });
  await gateway.close();
  expect(await messagesOf(product, session)).toEqual(["Go", "Go"]);
});

test("a refusal stops the wrapper before the command, and a missing command ends the run", async () => {
  const unknown = await product.run([...argsFor(`sess_${"0".repeat(32)}`, "Go"), ...sh("echo ran")], RUN);
  expect(unknown).toMatchObject({ code: 3, stdout: "" });

  const session = await newSession();
  const failure = await product.failure([...argsFor(session, "Go"), "--", "no-such-program"], RUN);
  expect(failure.message).toBe("There is no command no-such-program.");
  expect((await product.log(session)).at(-1)).toMatchObject({ type: "run.finished", status: "failed" });
});

test.each([
  ["claude", "limit", 1],
  ["codex", "limit", 1],
  ["gemini", "limit", 173],
  ["opencode", "rate", 1],
])("the %s wrapper records a stream, and knows a usage limit", async (agent, limit, code) => {
  const session = await newSession();
  const run = (script: string) =>
    product.run(["--session-id", session, "--text", "Go", ...sh(script)], { bin: `agent-continuity-${agent}` });

  expect((await run(`cat ${stream(agent, "main")}`)).stdout).toBe(readFileSync(stream(agent, "main"), "utf8"));
  const events = await product.log(session);
  expect(events.filter(({ type }) => type === "message.assistant")).toHaveLength(4);
  expect(events).toContainEqual(expect.objectContaining({ output: expect.stringContaining("FAIL: expected 500") }));
  expect(events.at(-1)).toMatchObject({ type: "run.finished", status: "completed" });

  expect((await run(`cat ${stream(agent, limit)}; exit ${code}`)).code).toBe(code);
  expect((await product.log(session)).at(-1)).toMatchObject({ status: "partial", stop_reason: "usage_limit" });
});

test("a crash that mentions 429 is a failure, and an agent's own notice is a usage limit", async () => {
  const session = await newSession();
  const endingAfter = async (words: string) => {
    const args = ["--session-id", session, "--text", "Go", ...sh(`echo "${words}"; exit 1`)];
    await product.run(args, { bin: "agent-continuity-claude" });
    return (await product.log(session)).at(-1).stop_reason;
  };
  expect(await endingAfter("cart.js:429: TypeError")).toBe("error");
  expect(await endingAfter("You've hit your limit")).toBe("usage_limit");
});

test("a wrapped agent with hooks is recorded once, and its later turns join the same session", async () => {
  await product.text(["install", "claude"]);
  const session = await newSession();
  const claude = new ClaudeConversation(product, product.root);
  const gate = `${product.root}/gate`;
  const result = { type: "result", subtype: "success", session_id: claude.id, result: "Wrapped reply." };
  const script = `echo $AGENT_CONTINUITY_WRAPPER >&2; until [ -e ${gate} ]; do sleep 0.05; done; echo '${JSON.stringify(result)}'`;
  const wrapper = product.start(["--session-id", session, "--text", "Wrapped prompt.", ...sh(script)], {
    bin: "agent-continuity-claude",
  });

  await eventually(() => expect(wrapper.output.stderr).toMatch(/^\d+\n/));
  claude.user("Wrapped prompt.").assistant("Wrapped reply.");
  await claude.hook("Stop", {}, { AGENT_CONTINUITY_WRAPPER: wrapper.output.stderr.trim() });
  product.write("gate", "");
  await wrapper.finished;
  await claude.user("Later prompt.").hook("Stop");

  const expected = ["Wrapped prompt.", "Wrapped reply.", "Later prompt."];
  await eventually(async () => expect(await messagesOf(product, session)).toEqual(expected));
});
