import { countTokens } from "@agent-continuity/core/tokens/count";
import type { TextPacket } from "@agent-continuity/core/wire/budget";
import type { ResumePacket } from "@agent-continuity/core/wire/packets";
import { randomId } from "../random.ts";
import { describeStore, logOf, message, startTask } from "../testing/test-store.ts";

const replies = (count: number) =>
  Array.from({ length: count }, (_, index) => message(`Reply number ${index} is short.`, "message.assistant"));

describeStore((t) => {
  const resume = async (session_id: string, budget_tokens?: number) =>
    (await t.alice.resume({ session_id, budget_tokens })) as ResumePacket;

  test("the packet is the same before and after the worker has run", async () => {
    const { session_id, say, append } = await startTask(t.alice);
    await say("Add an index. Never lock the table.");
    await append(...replies(10));
    const before = await resume(session_id);
    await t.runJobs();
    expect(JSON.stringify(await resume(session_id))).toBe(JSON.stringify(before));
    expect(before.checkpoint.rules).toEqual([
      { id: "r3.1", position: 3, text: "Never lock the table.", source: "guessed" },
    ]);
  });

  test("a note shows in the checkpoint and the probe, and a retry or an empty note adds no event", async () => {
    const { session_id } = await startTask(t.alice);
    const note = {
      session_id,
      event_id: randomId("evt"),
      summary: "Half done",
      decisions: ["Use a B-tree"],
      next_actions: ["Measure"],
    };
    const expected = {
      checkpoint: { summary: { text: "Half done" }, decisions: [{ text: "Use a B-tree" }] },
      next_actions: ["Measure"],
    };
    expect(await t.alice.noteCheckpoint(note)).toMatchObject(expected);
    await t.alice.noteCheckpoint(note);
    await t.alice.noteCheckpoint({ session_id });
    expect(await logOf(t.alice, session_id)).toHaveLength(3);
    const probe = await t.alice.probe({ session_id });
    expect(probe).toMatchObject(expected);
    expect(probe).not.toHaveProperty("recent");
  });

  test("a correction names an item that is there, may be retried, and reaches no other branch", async () => {
    const { session_id, say } = await startTask(t.alice);
    await say("Add an index. Never lock the table.");
    await t.alice.createBranch({ session_id, name: "trial", switch: false });
    const wrong = { session_id, rules: ["Use SQL"], drop: ["r99"] };
    await expect(t.alice.noteCheckpoint(wrong)).rejects.toMatchObject({ code: "not_found" });
    const correction = { session_id, event_id: randomId("evt"), drop: ["r3.1"] };
    const { branch_id } = await t.alice.noteCheckpoint(correction);
    expect((await t.alice.noteCheckpoint(correction)).checkpoint.rules).toBeUndefined();
    const { checkpoint } = await t.alice.getCheckpoint({ session_id, branch: "trial" });
    expect(checkpoint.rules).toMatchObject([{ id: "r3.1", branch_id }]);
  });

  test("a fork has the session's present title, and nothing that its parent says afterwards", async () => {
    const { session_id, say } = await startTask(t.alice);
    await say("Add an index");
    await t.alice.createBranch({ session_id, name: "trial", switch: false });
    await say("Never use a hash index.");
    await t.alice.updateSession({ session_id, title: "Faster orders" });
    const { text } = (await t.alice.resume({ session_id, branch: "trial", format: "text" })) as TextPacket;
    expect(text).toMatch(/# Faster orders[^]*Add an index/);
    expect(text).not.toContain("hash");
  });

  test("a packet names the lease, and the side branch that late records went to", async () => {
    const { session_id, run_id } = await startTask(t.alice);
    await t.alice.acquireLease({ session_id, agent: "codex", force: true });
    await t.alice.appendEvents({ session_id, run_id, events: [message("Written offline")], late: true });
    const late = (await t.alice.listBranches({ session_id })).branches.find(({ reason }) => reason === "late");
    expect((await resume(session_id)).checkpoint.notices).toEqual([
      expect.stringContaining(`side branch ${late?.name}`),
      expect.stringContaining("Leased to codex (alice)"),
    ]);
  });

  test("expand goes on from a packet's cursor without repeating it", async () => {
    const { session_id, append } = await startTask(t.alice);
    await append(...replies(100));
    const { cursor, recent = [] } = await resume(session_id, 600);
    const more = JSON.stringify(await t.alice.expandCursor({ cursor, budget_tokens: 8000 }));
    expect(recent.length).toBeGreaterThan(5);
    expect(recent.filter(({ text }) => more.includes(text))).toEqual([]);
    expect(more).toContain(`Reply number ${99 - recent.length} is`);
  });

  test("a large budget reaches further back than the checkpoint does", async () => {
    const { session_id, append } = await startTask(t.alice);
    await append(...replies(600));
    const packet = await resume(session_id, 8000);
    expect(packet.recent?.length).toBeGreaterThan(300);
    expect(countTokens(`${JSON.stringify(packet)}\n`)).toBeLessThanOrEqual(8000);
  });
});
