// A server is lost, and comes back empty at the same address. Users reach it before the admin has restored it.
import { existsSync } from "node:fs";
import { useProduct } from "../support/product.ts";
import { describeWithPostgres, query } from "../support/services.ts";
import { HttpUser, Team } from "../support/team.ts";

describeWithPostgres("a rebuilt server", () => {
  afterAll(() => team.stopAll());
  const host = useProduct("postgres");
  const laptop = useProduct("embedded");
  const team = new Team(host);

  test("gets its history back around what came first, and doctor says how to deliver the spool", async () => {
    const lost = await team.serve();
    const { url } = lost;
    const logIn = async () => laptop.text(["login", url, "--global"], { input: await team.firstToken("ana") });
    const importChat = (...texts: string[]) => {
      const lines = texts.map((text) => `${JSON.stringify({ role: "user", text })}\n`);
      return laptop.json(["import", laptop.write("chat.jsonl", lines.join(""))]);
    };
    await logIn();
    const [{ session_id }] = (await importChat("Fix the cart", "Sign in with swordfish")).sessions;
    await laptop.json(["erase", session_id, "--text", "swordfish", "--apply"]);
    await laptop.json(["unshare", session_id]);
    const other = await new HttpUser(url, await team.firstToken("ana")).startTask();
    await laptop.json(["config", "set", "retention.max_backups", "--value", "1"]);
    const backup = await laptop.json(["backup"]);

    await lost.stop();
    const late = await laptop.json(["append-user", other.run_id, "--text", "written in the outage"]);
    expect(late).toMatchObject({ spooled: true });
    await query(host.env.AGENT_CONTINUITY_DATABASE_URL!, "drop schema public cascade; create schema public");
    await team.serve({}, new URL(url).port);
    await logIn();
    await importChat("Fix the cart", "Sign in with swordfish", "Now the tax");
    await laptop.json(["config", "set", "retention.max_backups", "--value", "1"]);
    await laptop.json(["backup"]);
    expect(existsSync(backup.path)).toBe(true);

    expect(await laptop.json(["restore", backup.path])).toMatchObject({ sessions: 2, merged: [session_id] });
    await importChat("Fix the cart", "Sign in with swordfish", "Now the tax", "And the total");
    const textsOf = async (id: string) => (await laptop.log(id)).flatMap(({ text }) => text ?? []);
    expect(await textsOf(session_id)).toEqual([
      "Fix the cart",
      "Sign in with [erased]",
      "Now the tax",
      "And the total",
    ]);
    expect(await laptop.json(["show", session_id])).toMatchObject({ visibility: "private" });
    expect(await laptop.json(["verify"])).toMatchObject({ valid: true });

    const { problems } = JSON.parse((await laptop.run(["doctor"])).stdout);
    const { fix } = problems.find(({ message }: any) => message.includes("spool"));
    await laptop.json(/`agent-continuity (.*)`/.exec(fix)![1]!.split(" "));
    expect(await textsOf(other.session_id)).toEqual(["written in the outage"]);
  });
});
