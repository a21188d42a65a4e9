import { existsSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
  caughtUp,
  ClaudeConversation,
  CodexConversation,
  messagesOf,
  sessionsAt,
} from "@agent-continuity/tests/conversations";
import type { Product } from "@agent-continuity/tests/product";
import { describeWithPostgres } from "@agent-continuity/tests/services";
import { continueWith, standInFor } from "@agent-continuity/tests/stand-in";
import { useTeamServer } from "@agent-continuity/tests/team";
import { type Clone, useClones } from "@agent-continuity/workspace/testing/clones";
import { folderContents } from "@agent-continuity/workspace/testing/folder-contents";

describeWithPostgres("two users, two clones and a team's server", () => {
  const team = useTeamServer();
  const clones = useClones();
  let alice: Product;
  let bob: Product;
  beforeAll(async () => {
    [alice, bob] = [await team.member("alice"), await team.member("bob")];
  });

  function workInProgress() {
    const { alice: hers, bob: his } = clones.team({ "cart.js": "one\n", "old.txt": "old\n", ".gitignore": "*.log\n" });
    hers.commit("Parse codes", { "codes.js": "parse\n" });
    hers.write({ "cart.js": "two\n", "logo.bin": Buffer.from([0, 255, 1]) }).git("rm", "--quiet", "old.txt");
    const claude = new ClaudeConversation(alice, hers.root)
      .user("Add discount codes.")
      .assistant("The parser is done.");
    return { hers, his, claude };
  }

  const handOff = (clone: Clone, ...args: string[]) =>
    alice.json(["handoff", "--to", "bob", ...args], { cwd: clone.root });

  test("the task and the work go over and come back, and the trees come out equal", async () => {
    const { hers, his } = workInProgress();
    const status = hers.git("status", "--porcelain");
    const { session_id, work } = await handOff(hers, "--note", "Expired codes still pass.");
    expect(work).toMatchObject({ added: true, unpushed_commits: 1 });
    expect(hers.git("status", "--porcelain")).toBe(status);
    expect((await handOff(hers, "--note", "Expired codes still pass.")).work.added).toBe(false);

    const agent = await continueWith(bob, "codex", his.root, "--apply");
    expect(agent.prompt).toContain("Add discount codes.");
    expect(agent.prompt).toContain("Expired codes still pass.");
    expect(folderContents(his.root)).toEqual(folderContents(hers.root));
    expect(his.git("rev-parse", "HEAD")).toBe(hers.git("rev-parse", "HEAD"));

    new CodexConversation(bob, his.root).user(agent.prompt).assistant("Expired codes are refused.");
    his.write({ "codes.js": "parse\nexpire\n" });
    await agent.exit();
    const worktree = path.join(clones.folder(), "back");
    const back = await continueWith(alice, "claude", hers.root, session_id, "--apply", "--worktree", worktree);
    await back.exit();

    expect(back.cwd).toBe(worktree);
    expect(folderContents(worktree)).toEqual(folderContents(his.root));
    expect(hers.git("status", "--porcelain")).toBe(status);
    expect(await messagesOf(alice, session_id)).toEqual([
      "Add discount codes.",
      "The parser is done.",
      "Expired codes are refused.",
    ]);
  });

  test("a secret stays behind and is named, and a dirty tree is refused with no lease taken", async () => {
    const { hers, his } = workInProgress();
    hers.write({ "deploy.sh": `TOKEN=ghp_${"a1B2c3".repeat(6)}\n`, "debug.log": "ignored\n" });
    const { session_id, work } = await handOff(hers);
    expect(work.withheld_files).toEqual(["deploy.sh"]);

    his.write({ "cart.js": "mine\n" });
    const apply = ["continue", "--with", "codex", "--apply"];
    expect(await bob.failure(apply, standInFor(bob, "codex", his.root))).toMatchObject({ exit: 4 });
    expect(await bob.json(["branch-list", session_id])).toMatchObject({ branches: [{ lease: null }] });
    expect(his.read("cart.js")).toBe("mine\n");

    const { packet } = await bob.json(["continue", "--with", "codex", "--dry-run"], { cwd: his.root });
    expect(packet).toMatch(/HEAD .* differs.*work apply/s);
    his.git("checkout", "cart.js");
    expect((await (await continueWith(bob, "codex", his.root, "--apply")).exit()).stderr).toContain("deploy.sh");
    expect(["deploy.sh", "debug.log", "logo.bin"].map((name) => existsSync(his.path(name)))).toEqual([
      false,
      false,
      true,
    ]);
  });

  test("a colleague's lease is kept until --force, and typing into an old window does not take it", async () => {
    const { hers, his, claude } = workInProgress();
    await alice.text(["install", "claude"], { cwd: hers.root });
    await claude.usageLimit().hook("StopFailure", { error: "rate_limit" });
    await caughtUp(alice);
    const [{ session_id }] = await sessionsAt(alice, hers.root);
    await alice.text(["push", session_id]);
    await alice.text(["lease-acquire", session_id, "main", "--agent", "claude"]);

    const refusal = await bob.failure(["continue", session_id, "--with", "codex"], standInFor(bob, "codex", his.root));
    expect(refusal).toMatchObject({ exit: 4, message: expect.stringContaining("alice (claude)") });
    const agent = await continueWith(bob, "codex", his.root, session_id, "--force", "--apply");
    expect(his.read("cart.js")).toBe("two\n");
    await bob.text(["import", new CodexConversation(bob, his.root).user(agent.prompt).assistant("Bob's turn.").file]);

    expect(await claude.hook("UserPromptSubmit")).toMatch(/bob is still working.*Bob's turn\./s);
    await claude.user("Are you there?").hook("Stop");
    await caughtUp(alice);
    const { branches } = await alice.json(["branch-list", session_id]);
    expect(branches).toMatchObject([{ lease: { user: "bob" } }, { reason: "late" }]);
    await agent.exit();
  });

  test("closing an old window does not put its tree in place of a colleague's later work", async () => {
    const { hers, his, claude } = workInProgress();
    await alice.text(["install", "claude"], { cwd: hers.root });
    const { session_id } = await handOff(hers);
    const agent = await continueWith(bob, "codex", his.root, "--apply");
    const codex = new CodexConversation(bob, his.root).user(agent.prompt);
    await sleep(20);
    his.write({ "bobs.js": "new\n" });
    codex.assistant("Done.");
    await agent.exit();
    await claude.hook("SessionEnd");
    await caughtUp(alice);

    const recorded = (await alice.log(session_id)).findLast(({ type }) => type === "workspace.captured");
    expect(recorded).toMatchObject({ author: "bob", changed_files: expect.arrayContaining(["bobs.js"]) });
  });

  test("another repository's work is not handed over", async () => {
    const { session_id } = await handOff(workInProgress().hers);
    const elsewhere = clones.team().alice.write({ "private.txt": "other business\n" });
    const { stdout, stderr } = await alice.run(["handoff", session_id], { cwd: elsewhere.root });

    expect(JSON.parse(stdout).work).toBeNull();
    expect(stderr).toContain("No work was recorded");
  });
});
