// What one person's agent did, a colleague can look up: from another clone, and after the history was rewritten.
import { appendFileSync } from "node:fs";
import { caughtUp, ClaudeConversation } from "@agent-continuity/tests/conversations";
import type { Product } from "@agent-continuity/tests/product";
import { describeWithPostgres } from "@agent-continuity/tests/services";
import { turn, work } from "@agent-continuity/tests/tasks";
import { useTeamServer } from "@agent-continuity/tests/team";
import { type Clone, useClones } from "@agent-continuity/workspace/testing/clones";

const CART = "export function total(items) {\n  return sum(items);\n}\n";
const DISCOUNT = "\nexport function discount(cents) {\n  return Math.round(cents * 0.9);\n}\n";
const SECRET_PLAN = "export const takeover = true;\n";

/** The agent's own tool call, in its transcript, and its effect. */
function edit(conversation: ClaudeConversation, clone: Clone, name: string, old_string: string, new_string: string) {
  const usage = { input_tokens: 1200, output_tokens: 30 };
  conversation.tool(
    "Edit",
    { file_path: clone.path(name), old_string, new_string },
    "The file has been updated.",
    usage,
  );
  clone.write({ [name]: clone.read(name).replace(old_string, new_string) });
}

describeWithPostgres("two people and a team's server", () => {
  const team = useTeamServer();
  const clones = useClones();
  let alice: Product;
  let bob: Product;
  beforeAll(async () => {
    [alice, bob] = [await team.member("alice"), await team.member("bob")];
    for (const person of [alice, bob]) await person.text(["install", "claude", "--global"]);
  });

  test("blame and activity show a colleague's work, and nothing of a private session", async () => {
    const { alice: hers, bob: his } = clones.team({ "src/cart.js": CART, "plan.js": "// Plans\n" });
    const [here, there] = [{ cwd: hers.root }, { cwd: his.root }];
    await alice.json(["create", "--title", "Set the shop up"], here);
    const sessionOf = async (title: string) =>
      (await alice.json(["list"], here)).sessions.find((session: any) => session.title === title).session_id;

    // She types a line, which the recorded work of the next turn carries too.
    const [task, chat, hidden] = [1, 2, 3].map(() => new ClaudeConversation(alice, hers.root));
    appendFileSync(hers.path("src/cart.js"), "// Prices are in cents.\n");
    await turn(task!, "Add a discount of ten percent.", () =>
      edit(task!, hers, "src/cart.js", "}\n", `}\n${DISCOUNT}`),
    );
    hers.commit("Add a discount");
    await turn(task!, "Rename sum to addUp everywhere.", () => {
      task!.shell("git ls-files | xargs sed -i 's/\\bsum\\b/addUp/'", "");
      hers.write({ "src/cart.js": hers.read("src/cart.js").replace("sum", "addUp") });
    });
    await turn(chat!, "How is the total rounded?");
    await turn(hidden!, "Plan the takeover.", () => edit(hidden!, hers, "plan.js", "\n", `\n${SECRET_PLAN}`));
    await alice.text(["unshare", await sessionOf("Plan the takeover.")], here);
    const session_id = await sessionOf("Add a discount of ten percent.");

    // She renames the file, rebases on his commit, and squashes hers into one.
    his.commit("Write a readme", { "README.md": "The shop\n" });
    his.git("push", "origin", "main");
    hers.git("mv", "src/cart.js", "src/basket.js");
    hers.commit("Rename the cart");
    hers.git("pull", "--rebase", "origin", "main");
    hers.git("reset", "--soft", "origin/main");
    const squashed = hers.commit("Discounts");
    hers.git("push", "origin", "main");
    his.git("pull", "origin", "main");
    const refs = his.git("for-each-ref");

    const { lines } = await bob.json(["blame", "basket.js"], { cwd: his.path("src") });
    const [discount, rename] = ["Add a discount of ten percent.", "Rename sum to addUp everywhere."];
    expect(lines.map(({ request }: any) => request)).toEqual([null, rename, null, ...Array(4).fill(discount), null]);
    expect(lines[1]).toMatchObject({ evidence: "recorded_work", session_id });
    expect(lines[5]).toMatchObject({ evidence: "edit", session_id, user: "alice", agent: "claude", commit: squashed });
    expect(lines[7]).toMatchObject({ session_id: null, user: null, recorded_in: { session_id } });
    expect(await bob.text(lines[5].open.split(" ").slice(1), there)).toContain("Math.round(cents * 0.9)");
    expect(await bob.text(["blame", "src/basket.js:6", "--format", "text"], there)).toMatch(
      /^src\/basket.js\n\[1] alice with claude {2}\w{8} {2}6\| {3}return Math.round.*Asked: Add a discount of ten percent/s,
    );
    expect((await bob.json(["blame", "--commit", "HEAD"], there)).commits).toEqual([
      { commit: squashed, subject: "Discounts", session_ids: [session_id] },
    ]);
    expect([his.git("for-each-ref"), his.git("status", "--porcelain")]).toEqual([refs, ""]);
    expect((await alice.json(["blame", "plan.js:2"], here)).lines).toMatchObject([{ request: "Plan the takeover." }]);
    expect(await bob.json(["blame", "plan.js:2"], there)).toMatchObject({
      lines: [{ session_id: null, recorded_in: null }],
      sessions: [],
    });
    expect(await bob.failure(["blame", "plan.js:3"], there)).toMatchObject({ message: "plan.js has only 2 lines." });

    // The private task is the latest, and yet no agent whose words go to the team is given it unasked.
    const packetFor = ({ id }: ClaudeConversation) =>
      alice.text(["resume"], { ...here, env: { CLAUDE_CODE_SESSION_ID: id } });
    expect(await packetFor(hidden!)).toContain("Plan the takeover");
    expect(await packetFor(task!)).toContain(discount);
    expect(await packetFor(task!)).not.toContain("takeover");

    await alice.text(["handoff", session_id, "--to", "bob", "--note", "Tests are left.", "--force"], here);
    const standUp = await bob.text(["activity", "--format", "text"], there);
    expect(standUp).toMatch(/\nalice\n- Add a discount of ten percent\.?: handed off \(claude; sess_\w+\)\n/);
    expect(standUp).toContain("- 1 question that changed nothing");
    expect(standUp).toMatch(/For bob: Add a discount.*Tests are left/);
    expect(standUp).toContain("Tokens: 1.2K in, 30 out\n");
    expect(standUp).not.toContain("takeover");
    expect((await alice.json(["activity"], here)).totals.usage).toMatchObject({ input_tokens: 2400, cost_usd: null });

    expect(await alice.text(["activity", "--user", "Alice", "--format", "text"], here)).toMatch(
      /takeover.*\(private; /,
    );

    // What her agent reads is recorded in its own session, so only that of a private one is shown private work.
    for (const args of [
      ["list", "--user", "ALICE"],
      ["search", "takeover", "--user", "Alice"],
      ["activity"],
      ["blame", "plan.js"],
    ]) {
      const shownTo = ({ id }: ClaudeConversation) =>
        alice.text(args, { ...here, env: { CLAUDE_CODE_SESSION_ID: id } });
      expect(await shownTo(task!)).not.toContain("Plan the takeover");
      expect(await shownTo(hidden!)).toContain("Plan the takeover");
    }
    const herBriefing = await new ClaudeConversation(alice, hers.root).hook("SessionStart", { source: "startup" });
    await caughtUp(alice);
    expect(herBriefing).toContain(discount);
    expect(herBriefing).not.toContain("takeover");

    const briefing = await new ClaudeConversation(bob, his.root).hook("SessionStart", { source: "startup" });
    await caughtUp(bob);
    expect(briefing).toContain(discount);
    expect(briefing).not.toContain("rounded");
  });

  test("a later question, recorded or not, is not taken for the task to carry on", async () => {
    const { root } = clones.team({ "tax.js": "1\n" }).alice;
    const carol = await team.member("carol");
    const chosen = async () =>
      (await carol.json(["continue", "--with", "claude", "--dry-run"], { cwd: root })).session_id;
    await work(new ClaudeConversation(carol, root), "Where is the tax?");
    const question = await chosen();
    await work(new ClaudeConversation(carol, root), "Add the tax.");
    const task = await chosen();
    expect(task).not.toBe(question);

    await work(new ClaudeConversation(carol, root), "How is the tax rounded?");
    expect(await chosen()).toBe(task);
    await carol.json(["import", "--from", "claude"], { cwd: root });
    expect(await chosen()).toBe(task);
  });
});
