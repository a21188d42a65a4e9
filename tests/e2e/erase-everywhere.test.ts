import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { encodeLine } from "@agent-continuity/client/spool/record";
import type { Product } from "@agent-continuity/tests/product";
import { describeWithPostgres } from "@agent-continuity/tests/services";
import { useTeamServer } from "@agent-continuity/tests/team";

/** Redaction has no rule for it, and Postgres cannot compress it. */
const newSecret = () => `z${randomBytes(9).toString("hex")}`;

function filesHolding({ home }: Product, text: string): string[] {
  return readdirSync(home, { recursive: true, encoding: "utf8" }).filter((name) => {
    const file = path.join(home, name);
    return statSync(file, { throwIfNoEntry: false })?.isFile() && readFileSync(file).includes(text);
  });
}

async function say(user: Product, text: string, ...flags: string[]) {
  const { session_id } = await user.json(["create", "--title", "A task", "--project", "shop", ...flags]);
  const { run_id } = await user.json(["begin-run", session_id, "--agent", "script", ...flags]);
  const { event_id } = await user.json(["append-user", run_id, "--text", text, ...flags]);
  return { session_id, run_id, event_id };
}

describeWithPostgres("under a login", () => {
  const { member } = useTeamServer();
  let alice: Product;
  let bob: Product;
  beforeAll(async () => void ([alice, bob] = [await member("alice"), await member("bob")]));

  test("--all-sessions covers both stores and the spool, and names what it may not erase", async () => {
    const secret = newSecret();
    const shared = await say(alice, `Use ${secret} here`);
    const local = await say(alice, `and ${secret} there`, "--local");
    const foreign = await say(bob, `I saw ${secret}`);
    const erase = ["erase", "--all-sessions", "--input", "-"];
    const input = `${secret}\n`;

    const preview = await alice.json(erase, { input });
    expect(preview.sessions).toHaveLength(3);
    expect(preview.sessions).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ session_id: shared.session_id, applied: false, refused: null }),
        expect.objectContaining({ session_id: local.session_id, store: "embedded" }),
        expect.objectContaining({ session_id: foreign.session_id, refused: expect.stringMatching(/someone else's/) }),
      ]),
    );
    expect(filesHolding(alice, secret)).not.toEqual([]);

    const applied = await alice.run([...erase, "--apply", "--format", "text"], { input });
    expect(applied).toMatchObject({ code: 5, stdout: expect.stringContaining("Erased, but for what is named above.") });
    expect(await alice.text(["log", shared.session_id])).toContain("Use [erased] here");
    expect(await alice.text(["log", local.session_id, "--local"])).toContain("and [erased] there");
    expect(filesHolding(alice, secret)).toEqual([]);

    // On another laptop, a torn line is all that is left of a write.
    const torn = `{"operation":"appendToRun","input":{"run_id":"${shared.run_id}","text":"again ${secret} and`;
    const file = bob.write(
      path.relative(bob.root, path.join(bob.home, "spool/set-aside/1.torn.jsonl")),
      encodeLine({ reason: { code: "torn", message: "Torn." }, text: torn }),
    );
    expect(await bob.run([...erase, "--apply"], { input: newSecret() })).toMatchObject({ code: 0 });
    expect(readFileSync(file, "utf8")).toContain("again [erased] and");
  });

  test("a server that is out of reach does not keep the text in the embedded store", async () => {
    const secret = newSecret();
    await say(alice, secret, "--local");
    const env = { AGENT_CONTINUITY_URL: "http://127.0.0.1:1", AGENT_CONTINUITY_TOKEN: "none" };
    const { code, stdout } = await alice.run(["erase", "--all-sessions", "--text", secret, "--apply"], { env });
    expect([code, JSON.parse(stdout).stores[0].error.code]).toEqual([7, "unreachable"]);
    expect(filesHolding(alice, secret)).toEqual([]);
  });

  test("erasing an event of a pushed session also clears the copy that stayed behind", async () => {
    const secret = newSecret();
    const { session_id, run_id, event_id } = await say(alice, `The code is ${secret}`, "--local");
    await alice.json(["finish-run", run_id, "--status", "completed", "--local"]);
    await alice.json(["push", session_id]);
    const { local_copy } = await alice.json(["erase", session_id, "--event", event_id, "--apply"]);
    expect(local_copy).toMatchObject({ applied: true });
    expect(filesHolding(alice, secret)).toEqual([]);
  });
});
