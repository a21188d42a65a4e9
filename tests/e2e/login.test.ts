import { statSync } from "node:fs";
import path from "node:path";
import { eventually } from "@agent-continuity/tests/eventually";
import { Gateway } from "@agent-continuity/tests/gateway";
import { type Started, useProduct } from "@agent-continuity/tests/product";
import { beginSession, everythingIn, newRepository } from "@agent-continuity/tests/scripted-session";
import { describeWithPostgres } from "@agent-continuity/tests/services";

describeWithPostgres("against a team's server behind a path prefix", () => {
  const host = useProduct("postgres");
  // Its own database stands in for the laptop's local store.
  const laptop = useProduct("postgres");
  let serve: Started;
  let gateway: Gateway;
  let asAdmin: { env: Record<string, string> };

  const tokenFor = (user: string, role = "writer") =>
    laptop.json(["admin", "token-create", "--user", user, "--role", role], asAdmin);

  async function loggedIn(user: string) {
    const here = { cwd: newRepository(laptop, `git@github.com:acme/${user}.git`) };
    const { token, token_id } = await tokenFor(user);
    const login = await laptop.json(["login", gateway.url], { ...here, input: `\ufeff${token}\r\n` });
    return { here, token, token_id, login };
  }

  beforeAll(async () => {
    const { token } = await host.json(["admin", "token-create", "--user", "root", "--role", "admin"]);
    serve = host.start(["serve", "--port", "0"]);
    const port = await eventually(() => /127\.0\.0\.1:(\d+)/.exec(serve.output.stdout)![1]);
    gateway = await new Gateway({ upstream: { host: "127.0.0.1", port }, prefix: "/continuity" }).open();
    asAdmin = { env: { AGENT_CONTINUITY_URL: gateway.url, AGENT_CONTINUITY_TOKEN: token } };
  });

  afterAll(async () => {
    await gateway.close();
    serve.child.kill();
    await serve.finished;
  });

  test("a login binds one repository, says who can read, and keeps its token to itself", async () => {
    const { here, token, login } = await loggedIn("ana");
    expect(login).toMatchObject({
      user: "ana",
      scope: "repository",
      notice: expect.stringContaining("capture.visibility"),
    });
    expect(await laptop.json(["whoami"], here)).toMatchObject({ user: "ana", server: gateway.url });
    expect(await laptop.json(["whoami"], { cwd: newRepository(laptop) })).toMatchObject({ server: null });
    expect(statSync(path.join(laptop.home, "credentials.json")).mode & 0o777).toBe(0o600);
    expect(await laptop.text(["config", "show"], here)).not.toContain(token);

    expect(await laptop.json(["logout"], here)).toMatchObject({ logged_out: true });
    expect(await laptop.json(["whoami"], here)).toMatchObject({ server: null });
    expect(everythingIn(laptop.home)).not.toContain(token);
  });

  test("a login needs a repository or --global, and a token that the server knows", async () => {
    const { token } = await tokenFor("gil");
    expect(await laptop.failure(["login", gateway.url], { input: token })).toMatchObject({ exit: 2 });
    expect(await laptop.failure(["login", gateway.url, "--global"], { input: "act_wrong" })).toMatchObject({ exit: 5 });
    expect(await laptop.json(["whoami"])).toMatchObject({ server: null });
    await laptop.json(["login", gateway.url, "--global"], { input: token });
    expect(await laptop.json(["whoami"])).toMatchObject({ user: "gil" });
    await laptop.json(["logout"]);
  });

  test("capture.visibility makes new sessions private, until an admin transfers one", async () => {
    const { here } = await loggedIn("ben");
    await laptop.json(["config", "set", "capture.visibility", "--value", "private"], here);
    const { session_id } = await laptop.json(["create", "--title", "Mine"], here);
    expect(await laptop.failure(["show", session_id], asAdmin)).toMatchObject({ exit: 3 });
    await laptop.json(["admin", "transfer", session_id, "--to", "root"], asAdmin);
    expect(await laptop.json(["show", session_id], asAdmin)).toMatchObject({ owner: "root" });
  });

  test("only an admin changes the store's settings and disables users", async () => {
    const { here } = await loggedIn("cho");
    const change = ["admin", "config", "set", "retention.scheduled", "--value", "on"];
    expect(await laptop.failure(change, here)).toMatchObject({ exit: 5 });
    await laptop.json(change, asAdmin);
    expect(await laptop.json(["admin", "config", "show"], asAdmin)).toMatchObject({ retention: { scheduled: true } });
    expect(await laptop.json(["admin", "user-disable", "cho"], asAdmin)).toEqual({ user: "cho", revoked: 1 });
    expect(await laptop.text(["admin", "token-list", "--format", "text"], asAdmin)).toMatch(
      /cho +writer +all .*(ago|now)$/m,
    );
  });

  test("log --follow prints each event once across a broken connection, and ends when its token is revoked", async () => {
    const { here, token_id } = await loggedIn("dev");
    const { session, run } = await beginSession(laptop, "Live", here);
    const follower = laptop.start(["log", session, "--follow"], here);
    const sayAndSee = async (text: string) => {
      await laptop.json(["append-user", run, "--text", text], here);
      await eventually(() => expect(follower.output.stdout).toContain(text));
    };
    await eventually(() => expect(gateway.seen.at(-1)!.url).toContain("/events/stream"));
    await sayAndSee("before the cut");
    gateway.become("pass");
    await sayAndSee("after the cut");

    await laptop.json(["admin", "token-revoke", token_id.slice(0, 14)], asAdmin);
    const { code, stdout } = await follower.finished;
    expect(
      stdout
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line).position),
    ).toEqual([1, 2, 3, 4]);
    expect(code).toBe(5);
  });
});
