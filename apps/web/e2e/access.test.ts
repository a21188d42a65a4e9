// Who gets what from the page's servers, without a browser.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readFileSync } from "node:fs";
import { get, type IncomingMessage } from "node:http";
import path from "node:path";
import { promisify } from "node:util";
import { installedPath, VERSION } from "@agent-continuity/home/installation";
import { eventually } from "@agent-continuity/tests/eventually";
import { Gateway } from "@agent-continuity/tests/gateway";
import { useProduct } from "@agent-continuity/tests/product";
import { describeWithPostgres } from "@agent-continuity/tests/services";
import { HttpUser, Team } from "@agent-continuity/tests/team";
import { installLine } from "../src/invite/install-line.ts";

const INSTALL_TIMEOUT_MS = 600_000;
const run = promisify(execFile);

/** `fetch` does not let a caller choose the Host header. */
async function statusOf({ url, token }: HttpUser, route: string, headers: Record<string, string> = {}) {
  const request = get(url + route, { agent: false, headers: { authorization: `Bearer ${token}`, ...headers } });
  const [response] = (await once(request, "response")) as [IncomingMessage];
  return response.resume().statusCode;
}

describe("the daemon's port", () => {
  const product = useProduct();
  let link: HttpUser;
  let owner: HttpUser;

  beforeAll(async () => {
    const { url } = await product.json(["ui", "--no-open"]);
    link = new HttpUser(new URL(url).origin, url.split("code=")[1]);
    owner = new HttpUser(link.url, (await link.post("/page/credential")).body.credential);
  });

  test("is on loopback, and serves nothing but the page without a credential", async () => {
    const routes = ["/v1/sessions", "/v1/admin/backup", "/metrics", "/readyz", "/openapi.json", "/page/presence"];
    for (const route of routes) expect([route, await statusOf(link, route)]).toEqual([route, 401]);
    expect(link.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
    expect(await statusOf(link, "/")).toBe(200);
  });

  test("gives a credential the sessions, but no admin's rights and no further links", async () => {
    expect(await statusOf(owner, "/v1/sessions")).toBe(200);
    expect(await statusOf(owner, "/v1/admin/tokens")).toBe(403);
    expect((await owner.post("/page/links")).status).toBe(404);
  });

  test.each<Record<string, string>>([
    { host: "rebound.example" },
    { host: "localhost.rebound.example" },
    { origin: "http://127.0.0.1:1" },
    { origin: "null" },
    { "sec-fetch-site": "same-site" },
  ])("refuses even a credential with %j", async (headers) => {
    expect(await statusOf(owner, "/v1/sessions", headers)).toBe(403);
  });

  test("`ui` hands the link to the browser, and says when a port cannot be had", async () => {
    const browser = product.write("browser", '#!/bin/sh\nprintf %s "$1" > "$HOME/opened"\n');
    chmodSync(browser, 0o755);
    const { session_id } = await product.json(["create", "--title", "A task"]);
    const { url, opened } = await product.json(["ui", session_id], { env: { BROWSER: browser } });

    expect([opened, url]).toEqual([true, expect.stringContaining(`${link.url}/#/sessions/${session_id}?code=`)]);
    await eventually(() => expect(readFileSync(path.join(product.root, "opened"), "utf8")).toBe(url));
    const taken = await new Gateway().open();
    const failure = await product.failure(["ui", "--port", new URL(taken.url).port]).finally(() => taken.close());
    expect(failure).toMatchObject({ exit: 2, message: expect.stringContaining("EADDRINUSE") });
  });
});

describeWithPostgres("a team's server", () => {
  let ana: HttpUser;
  let gateway: Gateway;
  afterAll(() => Promise.all([gateway.close(), team.stopAll()]));
  const product = useProduct("postgres");
  const team = new Team(product);

  beforeAll(async () => {
    const token = await team.firstToken("ana");
    ana = new HttpUser((await team.serve({ AGENT_CONTINUITY_HOSTS: "Team.example, other.example" })).url, token);
    gateway = await new Gateway({
      upstream: { host: "127.0.0.1", port: new URL(ana.url).port },
      prefix: "/team",
    }).open();
  });

  test("allows the page only its own script and style, and no frame", async () => {
    const policy = (await ana.get("/")).headers.get("content-security-policy");
    expect(policy).toMatch(
      /^default-src 'none'; script-src 'sha256-[^']+'; style-src 'sha256-[^']+'; connect-src 'self';/,
    );
    expect(policy).toContain("frame-ancestors 'none'");
  });

  test.each<[string, Record<string, string>, number]>([
    ["/", { host: "team.example:8443" }, 200],
    ["/", { "sec-fetch-site": "cross-site" }, 200],
    ["/", { host: "rebound.example" }, 403],
    ["/v1/whoami", { host: "any-name-for-the-cli.example" }, 200],
    ["/v1/whoami", { origin: "https://team.example" }, 200],
    ["/v1/whoami", { origin: "https://elsewhere.example" }, 403],
    ["/v1/whoami", { origin: "http://rebound.example", host: "rebound.example" }, 403],
    ["/v1/whoami", { "sec-fetch-site": "cross-site" }, 403],
  ])("answers %s with %j by %i", async (route, headers, status) => {
    expect(await statusOf(ana, route, headers)).toBe(status);
  });

  test(
    "gives a new colleague a line that installs a working copy from it, and logs in",
    async () => {
      const prefix = path.join(product.root, "colleague");
      // npm keeps the user's own registry and cache.
      const inherited = Object.entries(process.env).filter(
        ([name]) => !/^(npm_(?!config_(registry|cache|userconfig)$)|DATABASE_URL|AGENT_CONTINUITY)/.test(name),
      );
      const env = {
        ...Object.fromEntries(inherited),
        PATH: `${prefix}/bin${path.delimiter}${process.env.PATH}`,
        npm_config_prefix: prefix,
        AGENT_CONTINUITY_HOME: path.join(prefix, "home"),
      };
      const shell = (line: string, input = "") => {
        const running = run("sh", ["-c", line], { cwd: product.root, env });
        running.child.stdin!.end(input);
        return running;
      };

      await shell(installLine(gateway.url, VERSION), (await ana.invite("ben", "writer")).token);
      await shell(`agent-continuity import '${installedPath("examples/cart-fix.jsonl")}'`);
      expect((await ana.get("/v1/sessions")).body.sessions).toMatchObject([{ owner: "ben" }]);
      expect(JSON.parse((await shell("agent-continuity ui --no-open")).stdout).url).toBe(`${gateway.url}/#/`);
      expect(readFileSync(path.join(prefix, "lib/node_modules/agent-continuity/apps/web/dist/index.html"))).toEqual(
        readFileSync(installedPath("apps/web/dist/index.html")),
      );
    },
    INSTALL_TIMEOUT_MS,
  );
});

test("an address with a shell's own characters stays one word of the line", async () => {
  const address = "https://team.example/a'b;$(c)&d";
  const echoes = 'npm() { :; }; echo_url() { printf %s "$2"; };';
  const line = installLine(address, "1.0.0").replace("&& agent-continuity", "&& echo_url");
  expect((await run("sh", ["-c", echoes + line])).stdout).toBe(address);
});
