// A task goes to a colleague and comes back, with old windows and stale trees about.
import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import type { Product } from "@agent-continuity/tests/product";
import { describeWithPostgres } from "@agent-continuity/tests/services";
import { standInFor } from "@agent-continuity/tests/stand-in";
import { beginTask, everythingIn, takeUp, turn, workIn } from "@agent-continuity/tests/tasks";
import { useTeamServer } from "@agent-continuity/tests/team";
import { useClones } from "@agent-continuity/workspace/testing/clones";

describeWithPostgres("two people and a team's server", () => {
  const team = useTeamServer();
  const clones = useClones();
  let alice: Product;
  let bob: Product;
  beforeAll(async () => {
    [alice, bob] = [await team.member("alice"), await team.member("bob")];
    await alice.text(["install", "claude", "--global"]);
  });

  async function handedToBob(title: string) {
    const { alice: hers, bob: his } = clones.team({ "cart.js": "1\n2\n3\n4\n5\n" });
    await alice.text(["create", "--title", "The server has the project"], { cwd: hers.root });
    hers.git("switch", "--quiet", "--create", "feat/codes");
    const task = await beginTask(alice, hers.root, title, () => {
      hers.commit("Parse codes", { "codes.js": "parse\n" });
      hers.write({ "staged.js": "staged\n" }).git("add", "staged.js");
      hers.write({ "cart.js": "one\n2\n3\n4\n5\n", "loose.js": "loose\n" });
    });
    await alice.text(["handoff", task.id, "--to", "bob"], { cwd: hers.root });
    return { hers, his, ...task };
  }

  test("it comes back with one command, though the old window was asked a question", async () => {
    const { hers, his, id, conversation } = await handedToBob("Add codes");
    const main = his.repository.head;
    await takeUp(bob, his.root, [id, "--apply"], () => {
      expect([workIn(his), his.repository.branch, his.git("rev-parse", "main")]).toEqual([
        workIn(hers),
        "feat/codes",
        main,
      ]);
      his.commit("Finish", { "codes.js": "parse\nexpire\n" });
      his.write({ "his.js": "new\n" });
    });
    await bob.text(["handoff", id, "--to", "alice"], { cwd: his.root });
    await turn(conversation, "What was done?");

    expect((await alice.json(["handoff", id, "--dry-run"], { cwd: hers.root })).work).toMatchObject({ author: "bob" });
    const { packet } = await takeUp(alice, hers.root, [id, "--apply"]);
    expect(workIn(hers)).toEqual(workIn(his));
    expect(packet).not.toMatch(/--apply|work apply/);
  });

  test("clearing the tree after a handoff takes nothing from the receiver, whatever the old window is asked", async () => {
    const { hers, his, id, conversation } = await handedToBob("Add gift cards");
    const handed = workIn(hers);
    await turn(conversation, "Put that aside", () => hers.git("stash"));
    hers.git("clean", "--quiet", "--force");
    hers.git("reset", "--quiet", "--hard", "main");
    hers.commit("Something else", { "else.js": "else\n" });
    await turn(conversation, "What was done?");
    expect(await alice.failure(["handoff", id], { cwd: hers.root })).toMatchObject({
      message: expect.stringContaining("no longer has"),
    });
    await turn(conversation, "Mend a typo", () => hers.write({ "else.js": "other\n" }));

    await bob.text(["work", "apply", id], { cwd: his.root });
    expect(workIn(his)).toEqual(handed);
    expect((await bob.json(["work", "list", id])).work.at(-1)).toMatchObject({ stale: true });
  });

  test("work that comes back unchanged fills a half-cleared tree, and may then be undone", async () => {
    const { hers, id } = await handedToBob("Add points");
    const handed = workIn(hers);
    hers.git("checkout", "cart.js");
    await takeUp(alice, hers.root, [id, "--apply"]);
    expect(workIn(hers)).toEqual(handed);

    await alice.text(["handoff", id], { cwd: hers.root });
    await takeUp(alice, hers.root, [id], () => hers.git("checkout", "cart.js"));
    expect((await alice.json(["work", "list", id])).work.at(-1).changed_files).not.toContain("cart.js");
  });

  test("edits in a stale tree are kept, replace nothing, and can be merged", async () => {
    const { hers, his, id, conversation } = await handedToBob("Add coupons");
    await takeUp(bob, his.root, [id, "--apply"], () => his.write({ "cart.js": "one\n2\n3\n4\nfive\n" }));
    await bob.text(["handoff", id], { cwd: his.root });
    await turn(conversation, "One more thing", () => hers.write({ "cart.js": "ONE\n2\n3\n4\n5\n" }));

    const { work } = await bob.json(["work", "list", id]);
    expect(work.slice(-2)).toMatchObject([
      { author: "bob", latest: true },
      { author: "alice", stale: true },
    ]);
    const before = everythingIn(hers);
    expect(await alice.failure(["work", "apply", id], { cwd: hers.root })).toMatchObject({
      exit: 4,
      hint: expect.stringContaining(`work apply ${id} --merge`),
    });
    expect(await alice.failure(["handoff", id], { cwd: hers.root })).toMatchObject({
      exit: 4,
      hint: expect.stringContaining("--merge"),
    });
    expect(everythingIn(hers)).toEqual(before);

    await alice.text(["work", "apply", id, "--merge"], { cwd: hers.root });
    await alice.text(["handoff", id], { cwd: hers.root });
    await bob.text(["work", "apply", id], { cwd: his.root });
    expect(his.read("cart.js")).toBe("ONE\n2\n3\n4\nfive\n");
  });

  test("a reader, an archived session or a bad budget is refused before the clone changes, in a dry run too", async () => {
    const { hers, his, id } = await handedToBob("Add vouchers");
    const reader = await team.member("rita", "reader");
    const before = everythingIn(his);
    const attempt = (who: Product, ...more: string[]) =>
      who.failure(["continue", id, "--with", "claude", "--apply", ...more], standInFor(who, "claude", his.root));

    expect(await attempt(bob, "--budget-tokens", "5")).toMatchObject({ code: "invalid_input" });
    await alice.text(["archive", id]);
    for (const more of [[], ["--dry-run"]]) {
      expect(await attempt(reader, ...more)).toMatchObject({ code: "denied" });
      expect(await attempt(bob, ...more)).toMatchObject({ message: expect.stringContaining("archived") });
    }
    expect(everythingIn(his)).toEqual(before);

    await reader.text(["work", "apply", id], { cwd: his.root });
    expect(workIn(his)).toEqual(workIn(hers));
  });

  test("an unchanged file is stored once, and after an erasure a handoff carries the rest", async () => {
    const { hers, his, id, conversation } = await handedToBob("Record a demo");
    await turn(conversation, "Record", () => hers.write({ "demo.mp4": randomBytes(200_000), "memo.txt": "marmalade" }));
    await turn(conversation, "Edit", () => hers.commit("Mind the marmalade", { "cart.js": "edited\n" }));
    const sizes = (await alice.json(["work", "list", id])).work.map(({ size }: any) => size);
    expect(sizes.filter((size: number) => size > 10_000)).toHaveLength(1);

    await alice.text(["erase", id, "--text", "marmalade", "--apply"]);
    expect(await bob.failure(["work", "apply", id], { cwd: his.root })).toMatchObject({
      message: expect.stringContaining("erased"),
    });
    for (const more of [["--dry-run"], []]) {
      const { left_out, sent_files } = await alice.json(["handoff", id, ...more], { cwd: hers.root });
      expect(left_out).toMatchObject([{ path: "memo.txt", kind: "erased" }]);
      expect(sent_files).not.toContain("memo.txt");
    }
    await bob.text(["work", "apply", id], { cwd: his.root });

    expect([his.read("cart.js"), existsSync(his.path("demo.mp4")), existsSync(his.path("memo.txt"))]).toEqual([
      "edited\n",
      true,
      false,
    ]);
    expect(his.subjects().join()).not.toContain("marmalade");
    await alice.text(["verify", id]);
  });
});
