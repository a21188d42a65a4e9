import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import net from "node:net";
import path from "node:path";
import { Gateway, jsonAnswer, type Treatment } from "@agent-continuity/tests/gateway";
import { connect, type ConnectOptions } from "../client.ts";
import { scratchFolder } from "../testing/scratch.ts";

const ANA = jsonAnswer({ user: "ana" });
const opened: Gateway[] = [];
const realEnv = process.env;

beforeEach(() => void (process.env = { PATH: realEnv.PATH }));
afterEach(async () => {
  process.env = realEnv;
  await Promise.all(opened.splice(0).map((gateway) => gateway.close()));
});

/** A server that gives these answers in turn, and the last one from then on. */
async function server(answers: Treatment[], options?: ConstructorParameters<typeof Gateway>[0]) {
  const gateway = await new Gateway(options).open();
  gateway.treat = () => answers[Math.min(gateway.seen.length, answers.length) - 1]!;
  opened.push(gateway);
  return gateway;
}

function clientOf({ url }: Gateway, options: ConnectOptions = {}) {
  return connect({ home: scratchFolder(), server: url, token: "act_test", timeoutMs: 60_000, ...options });
}

function privateCertificate() {
  const folder = scratchFolder();
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key -out cert -subj /CN=test";
  execFileSync("openssl", [...request.split(" "), "-addext", "subjectAltName=IP:127.0.0.1"], {
    cwd: folder,
    stdio: "ignore",
  });
  const [key, cert] = ["key", "cert"].map((name) => readFileSync(path.join(folder, name), "utf8"));
  return { tls: { key: key!, cert: cert! }, caFile: path.join(folder, "cert") };
}

test("a list in a query repeats its name", async () => {
  const gateway = await server([jsonAnswer({})]);
  await clientOf(gateway).listSessions({ stop_reason: ["usage_limit", "context_full"] });
  expect(gateway.seen).toMatchObject([{ url: "/v1/sessions?stop_reason=usage_limit&stop_reason=context_full" }]);
});

test("fields go into the path and the query, under the server's prefix, with the token", async () => {
  const gateway = await server([jsonAnswer({})], { prefix: "/team/ac" });
  await clientOf(gateway, { server: `${gateway.url}/` }).expand({ session_id: "a/b", query: "x&y=数", at: undefined });
  expect(gateway.seen).toMatchObject([
    { url: "/team/ac/v1/sessions/a%2Fb/expand?query=x%26y%3D%E6%95%B0", headers: { authorization: "Bearer act_test" } },
  ]);
});

test("the API's error arrives with its code and hint, and is not retried", async () => {
  const error = { code: "lease_held", message: "Held by ben.", hint: "Wait." };
  const gateway = await server([jsonAnswer({ error }, 409)]);
  await expect(clientOf(gateway).whoami()).rejects.toMatchObject(error);
  expect(gateway.seen).toHaveLength(1);
});

test.each<[string, Treatment, string]>([
  ["a captive portal", { status: 200, body: "<html>" }, "unreachable"],
  ["a redirect", { status: 302, headers: { location: "/elsewhere" } }, "unreachable"],
  ["a web server's 404", { status: 404, body: "Not Found" }, "unreachable"],
  ["a bad gateway", { status: 502, body: "null" }, "unreachable"],
  ["a gateway's own 401", { status: 401 }, "unauthenticated"],
  ["a gateway's size limit", { status: 413 }, "limit_exceeded"],
])("%s gets the nearest error code", async (_, answer, code) => {
  await expect(clientOf(await server([answer])).whoami()).rejects.toMatchObject({ code });
});

test("a write whose connection breaks is sent again with the same id", async () => {
  const gateway = await server(["reset", jsonAnswer({})]);
  await clientOf(gateway).saveSnapshot({ session_id: "s", profile: "p", profile_version: "1", content_base64: "" });
  const [first, second] = gateway.seen.map(({ body }) => JSON.parse(body).snapshot_id);
  expect(first).toMatch(/^snap_[0-9a-f]{32}$/);
  expect(second).toBe(first);
});

test("a token, which has no id, is never made twice", async () => {
  const gateway = await server(["reset", jsonAnswer({})]);
  await expect(clientOf(gateway).createToken({ user: "ana", role: "reader" })).rejects.toMatchObject({
    code: "unreachable",
  });
  expect(gateway.seen).toHaveLength(1);
});

test("Retry-After is waited out", async () => {
  const gateway = await server([{ status: 429, headers: { "retry-after": "1" } }, ANA]);
  const before = Date.now();
  expect(await clientOf(gateway).whoami()).toEqual({ user: "ana" });
  expect(Date.now() - before).toBeGreaterThanOrEqual(990);
});

test("a Retry-After that is too long to wait for fails without a second request", async () => {
  const gateway = await server([{ status: 429, headers: { "retry-after": "3600" } }, ANA]);
  await expect(clientOf(gateway).whoami()).rejects.toMatchObject({ code: "rate_limited" });
  expect(gateway.seen).toHaveLength(1);
});

test("a silent request is kept while the server is ready, and given up when it is not", async () => {
  const gateway = await server(["hang", { status: 200 }, { status: 503 }]);
  await expect(clientOf(gateway, { timeoutMs: undefined }).whoami()).rejects.toMatchObject({ code: "unreachable" });
  expect(gateway.seen.map(({ url }) => url)).toEqual(["/v1/whoami", "/readyz", "/readyz"]);
});

test("a private certificate authority is trusted only when it is named", async () => {
  const { tls, caFile } = privateCertificate();
  const gateway = await server([ANA], { tls });
  await expect(clientOf(gateway).whoami()).rejects.toMatchObject({ hint: expect.stringContaining("--ca-file") });
  expect(gateway.seen).toEqual([]);
  expect(await clientOf(gateway, { caFile }).whoami()).toEqual({ user: "ana" });
});

test("HTTP_PROXY carries plain requests, unless NO_PROXY names the host", async () => {
  const [proxy, direct] = [await server([jsonAnswer({ user: "proxy" })]), await server([ANA])];
  process.env.HTTP_PROXY = proxy.url;
  expect(await clientOf(direct).whoami()).toEqual({ user: "proxy" });
  expect(proxy.seen[0]!.url).toBe(`${direct.url}/v1/whoami`);
  process.env.NO_PROXY = "127.0.0.1";
  expect(await clientOf(direct).whoami()).toEqual({ user: "ana" });
});

test("HTTPS_PROXY tunnels to a server with a private certificate", async () => {
  const { tls, caFile } = privateCertificate();
  const gateway = await server([ANA], { tls });
  const tunnels: string[] = [];
  const proxy = http.createServer().on("connect", (request, client) => {
    tunnels.push(request.url!);
    const upstream = net.connect(Number(new URL(gateway.url).port), "127.0.0.1", () =>
      client.write("HTTP/1.1 200 OK\r\n\r\n"),
    );
    client
      .on("error", () => {})
      .pipe(upstream)
      .on("error", () => {})
      .pipe(client);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  process.env.https_proxy = `http://127.0.0.1:${(proxy.address() as net.AddressInfo).port}`;

  expect(
    await clientOf(gateway, { caFile })
      .whoami()
      .finally(() => proxy.close()),
  ).toEqual({ user: "ana" });
  expect(tunnels).toEqual([new URL(gateway.url).host]);
});

test.each([
  ["http://team.example.com", 1],
  ["http://127.0.0.1.example.com", 1],
  ["https://team.example.com", 0],
  ["http://localhost:8080", 0],
  ["http://[::1]:8080", 0],
])("a client for %s gives %i warnings before any request", (url, count) => {
  const warnings: string[] = [];
  connect({ home: scratchFolder(), server: url, onWarning: (message) => warnings.push(message) });
  expect(warnings).toHaveLength(count);
});

test.each(["example.com", "ftp://example.com", "https://ana:hunter2@example.com"])(
  "%s is refused as a server",
  (url) => {
    expect(() => connect({ home: scratchFolder(), server: url })).toThrow(/^A server's URL/);
  },
);
