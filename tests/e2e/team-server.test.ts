// Two API processes and two workers, on real Postgres and Redis.
import { createHash } from "node:crypto";
import { eventually } from "@agent-continuity/tests/eventually";
import { useProduct } from "@agent-continuity/tests/product";
import { describeWithServices, query, testRedisUrl } from "@agent-continuity/tests/services";
import { HttpUser, newEventId, Team } from "@agent-continuity/tests/team";

const GOAL = "Make the zanzibar checkout round to cents";

describeWithServices("a team's server", () => {
  const product = useProduct("postgres");
  const team = new Team(product);
  let admin: HttpUser, ana: HttpUser, ben: HttpUser, reader: HttpUser, outsider: HttpUser;
  let task: Awaited<ReturnType<HttpUser["startTask"]>>;
  let secondUrl: string;

  const onSecondServer = (user: HttpUser) => new HttpUser(secondUrl, user.token);

  beforeAll(async () => {
    product.env.REDIS_URL = testRedisUrl();
    product.env.AGENT_CONTINUITY_LOG_LEVEL = "debug";
    // All four migrate the empty database at once.
    const [first, second] = await Promise.all([team.serve(), team.serve(), team.work(), team.work()]);
    secondUrl = second.url;
    admin = new HttpUser(first.url, await team.firstToken());
    ana = await admin.invite("ana", "writer", ["shop"]);
    ben = onSecondServer(await admin.invite("ben", "writer", ["shop"]));
    reader = await admin.invite("rae", "reader");
    outsider = await admin.invite("oz", "writer", ["blog"]);
    task = await ana.startTask({ project: "shop" });
    await product.json(["append-user", task.run_id, "--text", GOAL], { env: ana.env });
  });

  afterAll(() => team.stopAll());

  test("one user records, and a second resumes and forks through the other API", async () => {
    expect(await product.text(["resume", task.session_id], { env: ben.env })).toContain(GOAL);
    await product.json(["branch-create", task.session_id, "--name", "trial"], { env: ben.env });
    const { run_id } = await product.json(["begin-run", task.session_id, "--agent", "codex"], { env: ben.env });
    await product.json(["append-assistant", run_id, "--text", "Trying integers"], { env: ben.env });

    const said = async (branch: string) => {
      const { events } = (await ana.get(`${task.path}/events?branch=${branch}`)).body;
      return events.filter((event: any) => event.text).map((event: any) => `${event.author}: ${event.text}`);
    };
    expect(await said("trial")).toEqual([`ana: ${GOAL}`, "ben: Trying integers"]);
    expect(await said("main")).toEqual([`ana: ${GOAL}`]);
  });

  test("a reader may resume, and is refused a write", async () => {
    expect((await reader.get(`${task.path}/resume?budget_tokens=400`)).status).toBe(200);
    expect(await product.failure(["append-user", task.run_id, "--text", "no"], { env: reader.env })).toMatchObject({
      exit: 5,
    });
  });

  test("the workers project, index and compact", async () => {
    await ana.post(task.eventsPath, {
      events: [{ event_id: newEventId(), type: "run.finished", status: "completed" }],
    });

    await eventually(async () => {
      expect((await ana.get(`${task.path}/runs`)).body.runs[0].summary).toEqual(expect.any(String));
      expect(await ana.metric("projection_lag_events")).toBe(0);
    });
    expect((await ben.get("/v1/search?query=zanzibar")).body.hits).not.toEqual([]);
    expect(await ana.metric("append_latency_seconds_count")).toBeGreaterThan(0);
    expect(await ana.metric("failed_jobs")).toBe(0);
  });

  test("a user of another project sees nothing", async () => {
    expect((await outsider.get("/v1/sessions?all=true")).body.sessions).toEqual([]);
    expect((await outsider.get("/v1/search?query=zanzibar")).body.hits).toEqual([]);
    expect((await outsider.get("/v1/ids?prefix=sess_")).body.ids).toEqual([]);
    expect(await product.failure(["resume", task.session_id], { env: outsider.env })).toMatchObject({ exit: 3 });
  });

  describe("every route in the OpenAPI document", () => {
    const content = { content_base64: btoa("state") };
    const sha256 = createHash("sha256").update("state").digest("hex");
    let operations: { method: string; path: string; spec: any }[];
    let values: Record<string, unknown>;

    beforeAll(async () => {
      const { paths } = (await new HttpUser(ana.url).get("/openapi.json")).body;
      operations = Object.entries<object>(paths).flatMap(([path, methods]) =>
        Object.entries(methods).map(([method, spec]) => ({ method: method.toUpperCase(), path, spec })),
      );
      const artifact = { kind: "log", path: "a.log", sha256, size: 5, ...content };
      const snapshot = { profile: "agent", profile_version: "1", ...content };
      values = {
        ...task,
        artifact_id: (await ana.post(`${task.path}/artifacts`, artifact)).body.artifact_id,
        snapshot_id: (await ana.post(`${task.path}/snapshots`, snapshot)).body.snapshot_id,
        cursor: (await ana.get(`${task.path}/resume`)).body.cursor,
        token_id: (await admin.get("/v1/admin/tokens")).body.tokens[0].token_id,
        events: [{ event_id: newEventId(), type: "message.user", text: "hello" }],
        expect_hash: sha256,
        moved_to: "https://continuity.example.com",
        ...content,
      };
    });

    /** A valid value, so that a refusal is for the caller and not for the request. */
    function sample(schema: any, name = ""): unknown {
      if (name !== "path" && name in values) return values[name];
      if (schema.anyOf ?? schema.oneOf) return sample((schema.anyOf ?? schema.oneOf)[0]);
      if (schema.type === "object")
        return Object.fromEntries(
          (schema.required ?? []).map((key: string) => [key, sample(schema.properties[key], key)]),
        );
      const digits = /^\^(\w*)\[0-9a-f\]\{(\d+)/.exec(schema.pattern ?? "");
      if (digits) return digits[1] + "a".repeat(Number(digits[2]));
      const byType: Record<string, unknown> = { array: [], boolean: false, integer: 1, number: 1 };
      return schema.enum?.[0] ?? byType[schema.type] ?? "main";
    }

    async function call(user: HttpUser, { method, path, spec }: (typeof operations)[number]) {
      const required = (spec.parameters ?? []).filter(
        (parameter: any) => parameter.in === "query" && parameter.required,
      );
      const search = new URLSearchParams(required.map(({ name, schema }: any) => [name, sample(schema, name)]));
      const url = `${path.replaceAll(/\{(\w+)\}/g, (_, name) => String(values[name]))}?${search.toString()}`;
      const schema = spec.requestBody?.content["application/json"]?.schema;
      const { status, body } = await (method === "GET" ? user.get(url) : user.post(url, schema && sample(schema)));
      return { route: `${method} ${path}`, status, text: JSON.stringify(body) };
    }

    test.each([undefined, "made-up"])("refuses the token %s, but for the four that hold no data", async (token) => {
      const replies = await Promise.all(operations.map((operation) => call(new HttpUser(ana.url, token), operation)));

      expect(replies.length).toBeGreaterThan(40);
      expect(replies.filter(({ status }) => status !== 401).map(({ route }) => route)).toEqual(
        ["/healthz", "/readyz", "/metrics", "/openapi.json"].map((path) => `GET ${path}`),
      );
      expect(replies.filter(({ text }) => text.includes(task.session_id))).toEqual([]);
    });

    test("says to another project's token that whatever it names is not found, and shows it nothing", async () => {
      const head = async () => (await ana.get(`${task.path}/branches`)).body;
      const before = await head();
      const wrong = [];
      for (const operation of operations) {
        const reply = await call(outsider, operation);
        const expected = /admin role/.test(operation.spec.description) ? 403 : 404;
        // An upload brings a session of its own. What we send is refused before any is looked up.
        const isUpload = operation.spec.requestBody && !operation.spec.requestBody.content["application/json"];
        const namesSomething = operation.path.includes("{") && !isUpload;
        if (reply.text.includes("zanzibar") || (namesSomething && reply.status !== expected)) wrong.push(reply);
      }

      expect(wrong).toEqual([]);
      expect(await head()).toEqual(before);
    });
  });

  describe("following a log", () => {
    async function follow(user: HttpUser, path: string, headers = {}) {
      const response = await user.fetch(`${path}/events/stream`, { headers });
      const stream = { text: "", ended: Promise.resolve(), type: response.headers.get("content-type") };
      stream.ended = response
        .body!.pipeThrough(new TextDecoderStream())
        .pipeTo(new WritableStream({ write: (text) => void (stream.text += text) }));
      return stream;
    }

    test("shows what is written through the other API, until the token is revoked", async () => {
      const own = await ana.startTask({ project: "shop" });
      const guest = await admin.invite("gus", "reader");
      const stream = await follow(onSecondServer(guest), own.path, { "last-event-id": "1" });

      await own.say("line one\nline two");
      await eventually(() => expect(stream.text).toMatch(/^id: 3\ndata: \{.*"line one\\nline two".*\}\n\n/m));
      await admin.post(`/v1/admin/tokens/${guest.tokenId}/revoke`);
      await stream.ended;

      expect(stream.type).toBe("text/event-stream");
      expect(stream.text.match(/^id: \d+/gm)).toEqual(["id: 2", "id: 3"]);
      expect(stream.text).toMatch(/event: error\ndata: .*"unauthenticated"/);
    });

    test("ends when the session is made private", async () => {
      const own = await ana.startTask({ project: "shop" });
      const stream = await follow(ben, own.path);

      await ana.post(`${own.path}/update`, { visibility: "private" });
      await own.say("for ana alone");
      await stream.ended;

      expect(stream.text).toContain('"not_found"');
      expect(stream.text).not.toContain("for ana alone");
    });
  });

  test("a branch that cannot be folded fails alone and visibly, and recovers once mended", async () => {
    const broken = await ana.startTask({ project: "shop" });
    await eventually(async () => {
      const rows = await query(
        product.env.AGENT_CONTINUITY_DATABASE_URL!,
        "select position from projections where session_id = $1",
        [broken.session_id],
      );
      expect(rows).toEqual([{ position: 2 }]);
    });
    const change = (to: string) =>
      query(
        product.env.AGENT_CONTINUITY_DATABASE_URL!,
        `update projections set checkpoint = ${to} where session_id = $1`,
        [broken.session_id],
      );
    await change("'x' || checkpoint");
    await broken.say("never folded");
    await (await ana.startTask({ project: "shop" })).say("folded");

    await eventually(async () => {
      expect(await ana.metric("failed_jobs")).toBeGreaterThan(0);
      expect(await ana.metric("projection_lag_branches")).toBe(1);
    });
    const failures = team.running.flatMap((each) => each.logs()).filter((line) => line.msg === "job failed");
    expect(new Set(failures.map(({ job }) => job.branch?.session_id ?? job.session_id))).toEqual(
      new Set([broken.session_id]),
    );

    await change("substr(checkpoint, 2)");
    await eventually(async () => expect(await ana.metric("projection_lag_branches")).toBe(0));
  });

  test("scheduled retention is off until an admin turns it on", async () => {
    const old = await ana.startTask({ project: "shop" });
    await ana.post(`${old.path}/update`, { status: "completed" });
    const set = (key: string, value: unknown) => admin.post("/v1/admin/settings", { key: `retention.${key}`, value });
    await set("completed_days", 0);
    expect((await admin.get("/v1/settings")).body.retention.scheduled).toBe(false);
    expect((await ana.get(old.path)).status).toBe(200);

    await set("scheduled", true);
    // A worker also retains as it starts, which spares this test the wait for the next minute.
    await team.work();

    await eventually(async () => expect((await ana.get(old.path)).status).not.toBe(200));
    expect((await ana.get(task.path)).status).toBe(200);
  });

  test("all stop cleanly on SIGTERM, with a stream open, and logged no text and no token", async () => {
    const stream = await ana.fetch(`${task.path}/events/stream`);

    expect(new Set(await Promise.all(team.running.map((each) => each.stop())))).toEqual(new Set([0]));
    expect(await stream.text()).toContain(GOAL);
    const logged = team.running.map(({ output }) => output.stdout + output.stderr).join("");
    expect(logged).toContain('"route":"/v1/search"');
    for (const secret of ["zanzibar", ana.token!, admin.token!]) expect(logged).not.toContain(secret);
  });
});
