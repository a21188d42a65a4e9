// What one person teaches and tries, a colleague's agents know.
import { readFileSync } from "node:fs";
import { ClaudeConversation, caughtUp } from "@agent-continuity/tests/conversations";
import type { Product } from "@agent-continuity/tests/product";
import { describeWithPostgres } from "@agent-continuity/tests/services";
import { beginTask, takeUp, turn } from "@agent-continuity/tests/tasks";
import { useTeamServer } from "@agent-continuity/tests/team";
import { Clone, useClones } from "@agent-continuity/workspace/testing/clones";

const texts = (list: { text: string }[]) => list.map(({ text }) => text);

describeWithPostgres("two people and a team's server", () => {
  const team = useTeamServer();
  const clones = useClones();
  let alice: Product;
  let bob: Product;
  beforeAll(async () => {
    [alice, bob] = [await team.member("alice"), await team.member("bob")];
    for (const person of [alice, bob]) await person.text(["install", "claude", "--global"]);
  });

  async function briefing(person: Product, { root }: Clone) {
    const told = await new ClaudeConversation(person, root).hook("SessionStart", { source: "startup" });
    await caughtUp(person);
    return told ?? "";
  }

  test("notes reach a colleague's conversations and packets, and nothing private does", async () => {
    const { alice: hers, bob: his } = clones.team({ "cart.js": "1\n" });
    const [here, there] = [{ cwd: hers.root }, { cwd: his.root }];

    // The team does not have the project yet, so a note stays on her machine until she pushes it.
    const local = await alice.json(["remember", "Prices in cart.js are integer cents"], here);
    expect(local.store).toBe("embedded");
    expect((await bob.json(["notes"], there)).notes).toEqual([]);
    await alice.text(["push", local.id.slice(0, 15)], here);
    const secret = `ghp_${"aB3dE6gH9".repeat(4)}`;
    await alice.json(["remember", `Deploy with the token ${secret}`], here);
    const { session_id } = await bob.json(["create", "--title", "Add discounts"], there);

    // Her agent proposes from a private session, in which she also repeats a rule.
    await beginTask(alice, hers.root, "Mend the total. Never commit to main.", () => {});
    const hidden = await beginTask(alice, hers.root, "Price the takeover. Please never commit to main.", () => {});
    await alice.text(["unshare", hidden.id], here);
    const asAgent = { ...here, env: { CLAUDE_CODE_SESSION_ID: hidden.conversation.id } };
    await alice.text(["erase", hidden.id, "--text", "Initech", "--apply"], here);
    const proposal = await alice.json(["remember", "Initech's tax table is generated"], asAgent);
    expect(await alice.failure(["remember", "--confirm", proposal.id], asAgent)).toMatchObject({ code: "denied" });
    expect(await alice.failure(["forget", local.id], asAgent)).toMatchObject({ code: "denied" });

    const before = await bob.json(["notes"], there);
    expect(before).toMatchObject({ notes: [{ id: local.id, author: "alice" }, { author: "alice" }], offers: [] });
    expect(JSON.stringify(before)).not.toContain(secret);

    const { offers } = await alice.json(["notes"], here);
    expect(offers).toMatchObject([{ text: "Please never commit to main." }]);
    await alice.text(["remember", "--confirm", offers[0].id.slice(0, 16)], here);
    await alice.text(["remember", "--confirm", proposal.id], here);
    await bob.text(["forget", before.notes[1].id.slice(0, 15)], there);

    const kept = [
      "Prices in cart.js are integer cents",
      "[erased]'s tax table is generated",
      "Please never commit to main.",
    ];
    const markdown = await bob.text(["notes", "--format", "text"], there);
    expect(markdown.replace(/ <!--.*/g, "").trim()).toBe(`## Project notes\n\n- ${kept.join("\n- ")}`);
    expect(texts((await bob.json(["resume", session_id], there)).checkpoint.project_notes)).toEqual(kept.toReversed());
    const told = await briefing(bob, his);
    for (const text of kept) expect(told).toContain(`alice: ${text}`);
    expect(told).not.toMatch(/Deploy|takeover/);

    // Among more notes than fit, the one about the file that he has changed is told.
    for (let n = 0; n < 6; n++) await bob.json(["remember", `${n} ${"filler ".repeat(140)}`], there);
    his.write({ "cart.js": "2\n" });
    expect(await briefing(bob, his)).toMatch(/otherwise:\n- alice: Prices in cart\.js[^]*\nFor \d more/);
  });

  test("a fork is tried in a work tree of its own, compared, and merged with its files", async () => {
    const { alice: hers, bob: his } = clones.team({ "cart.js": "1\n2\n3\n4\n5\n6\n7\n8\n" });
    const [here, there] = [{ cwd: hers.root }, { cwd: his.root }];
    await alice.text(["create", "--title", "The server has the project"], here);
    hers.git("switch", "--quiet", "--create", "cache");
    const { id, conversation } = await beginTask(alice, hers.root, "Cache the cart's total", () => {
      hers.commit("Start", { "cache.js": "start\n" });
      hers.write({ "cart.js": "one\n2\n3\n4\n5\n6\n7\n8\n" });
    });

    await bob.text(["branch-create", id, "--name", "try redis"], there);
    const trial = new Clone(`${his.root}-trial`);
    await takeUp(bob, his.root, [id, "--worktree", trial.root], () => {
      trial.commit("Add Redis", { "redis.js": "connect\n" });
      trial.write({ "cart.js": "ONE\n2\n3\n4\n5\n6\n7\n8\n" });
    });
    expect(trial.repository.branch).toBe("try-redis");
    await bob.text(["checkpoint", id, "--decision", "Keep totals in Redis: two servers share them"], there);
    await turn(conversation, "Try a map in memory for this as well", () => {
      hers.commit("Add a map", { "map.js": "map\n" });
      hers.write({ "cart.js": "one\n2\n3\n4\n5\n6\n7\neight\n" });
    });

    const compared = await alice.json(["branch-diff", id, "main", "try redis"], here);
    expect(texts(compared.left.requests)).toEqual(["Try a map in memory for this as well"]);
    expect(texts(compared.right.decisions)).toEqual(["Keep totals in Redis: two servers share them"]);
    expect(compared.files).toMatchObject([
      { path: "cart.js", patch: expect.stringContaining("-one\n+ONE") },
      { path: "map.js", kind: "deleted" },
      { path: "redis.js", kind: "added" },
    ]);

    const merge = await alice.json(["branch-merge", id, "try redis", "--note", "The map goes stale"], here);
    expect(merge).toMatchObject({ name: "main", position: compared.left.head_position + 1 });
    const packet = await bob.text(["resume", id, "--branch", "main", "--format", "text"], there);
    expect(packet).toContain('alice merged "try redis": The map goes stale');
    expect(packet).toContain('on the branch "try redis": Keep totals in Redis');

    const [, command = ""] = /`agent-continuity (work apply [^`]* --merge)`/.exec(packet) ?? [];
    await alice.text(command.split(" "), here);
    expect(hers.repository.branch).toBe("cache");
    expect(hers.git("log", "--format=%s", "-3").split("\n")).toEqual(["Add Redis", "Add a map", "Start"]);
    expect(readFileSync(hers.path("cart.js"), "utf8")).toBe("ONE\n2\n3\n4\n5\n6\n7\neight\n");
  });
});
