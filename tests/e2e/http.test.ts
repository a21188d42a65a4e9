// What the server makes of requests that are unusual, wrong or too many.
import { once } from "node:events";
import { request } from "node:http";
import { useProduct } from "@agent-continuity/tests/product";
import { describeWithPostgres } from "@agent-continuity/tests/services";
import { HttpUser, newEventId, Team } from "@agent-continuity/tests/team";

const MIB = 1024 * 1024;

describeWithPostgres("the HTTP API", () => {
  const product = useProduct("postgres");
  const team = new Team(product);
  let user: HttpUser;
  let task: Awaited<ReturnType<HttpUser["startTask"]>>;

  const message = (fields = {}) => ({ event_id: newEventId(), type: "message.user", text: "hello", ...fields });

  /** Sends a request's headers, and never its body. */
  function announceBody(bytes: number, token?: string) {
    const headers = { "content-length": bytes, ...(token && { authorization: `Bearer ${token}` }) };
    const pending = request(user.url + task.eventsPath, { method: "POST", headers }).on("error", () => {});
    pending.flushHeaders();
    return pending;
  }

  beforeAll(async () => {
    user = new HttpUser((await team.serve()).url, await team.firstToken());
    task = await user.startTask();
  });

  afterAll(() => team.stopAll());

  test("it listens on loopback unless told otherwise", () => {
    expect(new URL(user.url).hostname).toBe("127.0.0.1");
  });

  test.each([
    [{}, "invalid_input", "events is missing."],
    [{ events: [] }, "invalid_input", "events must not be empty."],
    [{ events: [message({ text: 3 })] }, "invalid_input", "events[0].text must be a string."],
    [{ events: [message({ event_id: "7" })] }, "invalid_input", "events[0].event_id must be evt_ and 32 hex digits."],
    [{ events: [message({ txet: "" })] }, "invalid_input", 'events[0] has no field named "txet".'],
    [{ events: [message({ type: "chat" })] }, "invalid_input", "events[0].type must be one of: message.user,"],
    [{ events: Array.from({ length: 5000 }, () => ({})) }, "limit_exceeded", "events is over the limit of 1000 events"],
    ["[]", "invalid_input", "must be a JSON object"],
    ['{"events":', "invalid_input", "not valid JSON"],
  ])("a bad append names its fault (%#)", async (body, code, text) => {
    expect((await user.post(task.eventsPath, body)).body.error).toMatchObject({
      code,
      message: expect.stringContaining(text),
    });
  });

  test.each([
    ["/resume?budget_tokens=many", 400, "budget_tokens must be a number."],
    ["/resume?budget_tokens=199", 400, "budget_tokens must be from 200 to 200000 tokens."],
    ["/resume?budget_tokens=200001", 400, "budget_tokens must be from 200 to 200000 tokens."],
    ["/resume?budget=600", 400, 'The request has no field named "budget".'],
    ["/nothing", 404, "There is no such route."],
    ["/%zz", 400, expect.stringContaining("malformed")],
  ])("a bad read names its fault: %s", async (path, status, text) => {
    expect(await user.get(task.path + path)).toMatchObject({ status, body: { error: { message: text } } });
  });

  test("a path whose id can be no id names nothing", async () => {
    expect((await user.get("/v1/sessions/sess_nothing/resume")).status).toBe(404);
    expect((await user.post(`${task.path}/runs/nothing/events`, { events: [message()] })).status).toBe(404);
  });

  test("the health routes answer HEAD", async () => {
    for (const path of ["/healthz", "/readyz"]) expect((await user.fetch(path, { method: "HEAD" })).status).toBe(200);
  });

  test("a query's values take their field's type, and an empty one counts as none", async () => {
    expect((await user.get(`${task.path}/events?after=1&limit=1&branch=`)).body.events).toMatchObject([
      { position: 2 },
    ]);
    expect((await user.get(`${task.path}/expand?query=404&budget_tokens=`)).status).toBe(200);
  });

  test("keys named __proto__ and constructor are stored as data, whatever the Content-Type", async () => {
    const input = '{"__proto__":{"admin":true},"constructor":{"prototype":1}}';
    const body = `{"events":[{"event_id":"${newEventId()}","type":"tool.called","name":"edit","input":${input}}]}`;

    expect((await user.fetch(task.eventsPath, { method: "POST", body })).status).toBe(200);
    expect(await (await user.fetch(`${task.path}/events`)).text()).toContain(input);
  });

  test.each([
    ["a caller without a token", 100, false, 401],
    ["a body over the limit", 32 * MIB + 1, true, 413],
  ])("%s is refused before the body is read", async (_what, bytes, withToken, status) => {
    const pending = announceBody(bytes, withToken ? user.token : undefined);
    const [response] = await once(pending, "response");
    pending.destroy();
    expect(response.statusCode).toBe(status);
  });

  test("a client that sends all of an oversized body still reads why it was refused", async () => {
    expect((await task.say("x".repeat(33 * MIB))).body.error.message).toContain("32 MiB");
  });

  test("an attachment's route takes a body that others refuse", async () => {
    const snapshot = { profile: "p", profile_version: "1", content_base64: Buffer.alloc(25 * MIB).toString("base64") };
    expect((await user.post(`${task.path}/snapshots`, snapshot)).body.size).toBe(25 * MIB);
  });

  test("a token over its rate gets a 429 with Retry-After, which the command line waits out", async () => {
    const limited = new HttpUser((await team.serve({ AGENT_CONTINUITY_RATE_LIMIT: "2" })).url, user.token);
    const replies = await Promise.all(Array.from({ length: 40 }, () => limited.get("/v1/whoami")));

    expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([200, 429]));
    expect(replies.find(({ status }) => status === 429)!.headers.get("retry-after")).toBe("1");
    expect(await product.json(["whoami"], { env: limited.env })).toMatchObject({ user: "admin" });
  });

  test.each([
    [["serve"], { AGENT_CONTINUITY_DATABASE_URL: undefined }, "DATABASE_URL is not set."],
    [["serve", "--port", "http"], {}, "--port must be a whole number from 0 to 65535."],
    [
      ["serve"],
      { AGENT_CONTINUITY_RATE_LIMIT: "-1" },
      "AGENT_CONTINUITY_RATE_LIMIT must be a whole number from 0 to 1000000.",
    ],
    [["worker"], {}, "REDIS_URL is not set."],
    [["worker"], { REDIS_URL: "secret@host" }, "REDIS_URL must be a URL such as redis://host:6379."],
  ])("a bad setting stops %j at its start (%#)", async (args, env, text) => {
    expect(await product.failure(args, { env })).toMatchObject({ exit: 2, message: text });
  });
});
