import { jest } from "@jest/globals";
import fc from "fast-check";
import type { ConversationRecord } from "@agent-continuity/core/wire/ingest";
import { replaySession } from "../projections/replay.ts";
import { randomId } from "../random.ts";
import { describeStore, logOf, message, startTask, textsOf } from "../testing/test-store.ts";

const turnEnd = () => ({ event_id: randomId("evt"), type: "run.finished", status: "completed" }) as const;

describeStore((t) => {
  async function conversation() {
    const { session_id } = await t.alice.createSession({ title: "A task" });
    let after: string | undefined;
    const send = async (...records: ConversationRecord[]) => {
      const answer = await t.alice.ingest({ session_id, agent: "claude", conversation_id: "a", after, records });
      after = answer.last?.event_id;
      return answer;
    };
    const state = async () => ({
      runs: (await t.alice.listRuns({ session_id })).runs.map(({ summary: _madeByJobs, ...run }) => run),
      ...(await t.alice.listBranches({ session_id })),
      session: await t.alice.getSession({ session_id }),
    });
    const rebuild = () => t.store.db.transaction().execute((db) => replaySession(db, session_id));
    return { session_id, send, state, rebuild };
  }

  test("turns go in without the session's lock, and the run is running in each and completed between them", async () => {
    const { send, state, rebuild } = await conversation();
    await send(message("one"));
    const transaction = jest.spyOn(t.store.db, "transaction");
    const statuses = [];
    for (const records of [
      [message("1", "message.assistant"), turnEnd()],
      [message("two")],
      [turnEnd(), message("three")],
    ]) {
      expect((await send(...records)).added).toHaveLength(records.length);
      statuses.push((await state()).runs.map(({ status }) => status));
    }
    expect(transaction).not.toHaveBeenCalled();
    transaction.mockRestore();

    expect(statuses).toEqual([["completed"], ["running"], ["running"]]);
    const before = await state();
    await rebuild();
    expect(await state()).toEqual(before);
  });

  test("what was missed leaves its run completed, and an event that the session lacks is named", async () => {
    const { session_id, send, state, rebuild } = await conversation();
    const [one, two, three, end] = [message("one"), message("two"), message("three"), turnEnd()];
    await send(one, three, end);
    const again = { session_id, agent: "claude", conversation_id: "a", records: [one, two, three, end] };
    expect(await t.alice.ingest(again)).toMatchObject({ added: [two.event_id], last: { event_id: end.event_id } });
    expect((await t.alice.ingest(again)).added).toEqual([]);
    await rebuild();

    expect((await logOf(t.alice, session_id)).at(-1)).toMatchObject({ text: "two", follows: 3 });
    expect((await state()).runs).toMatchObject([{ status: "completed" }]);
    await expect(t.alice.ingest({ ...again, after: randomId("evt") })).rejects.toMatchObject({ code: "not_found" });
  });

  test("after another agent's work a prompt begins a new run, even behind the late end of its old turn", async () => {
    const { session_id, send, state } = await conversation();
    await send(message("one"));
    await (await startTask(t.alice, { session_id, agent: "codex" })).say("meanwhile");
    await send(turnEnd());
    await send(message("two"));
    expect((await state()).runs.map(({ agent }) => agent)).toEqual(["claude", "codex", "claude"]);
  });

  test("nobody adds to a colleague's run or to a session that they cannot see", async () => {
    const { session_id, send, state } = await conversation();
    const { last } = await send(message("one"));
    const bob = await t.user("bob");
    const request = { session_id, agent: "claude", conversation_id: "a", after: last!.event_id };
    const his = await bob.ingest({ ...request, records: [message("two")] });
    expect((await state()).runs.map(({ user }) => user)).toEqual(["alice", "bob"]);

    await t.alice.updateSession({ session_id, visibility: "private" });
    const later = bob.ingest({ ...request, after: his.last!.event_id, records: [message("three")] });
    await expect(later).rejects.toMatchObject({ code: "not_found" });
  });

  test("however a conversation with rewinds and stops is cut into requests, its live path is stored, and replays alike", async () => {
    const step = fc.record({
      kind: fc.constantFrom("say", "say", "end", "stop", "rewind"),
      cut: fc.boolean(),
      back: fc.nat(),
    });
    const property = fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 14 }), async (steps) => {
      const { session_id, send, state, rebuild } = await conversation();
      const live = [message("start")];
      let batch: ConversationRecord[] = [...live];
      const all = [...batch];
      for (const [index, { kind, cut, back }] of steps.entries()) {
        const records: ConversationRecord[] = kind === "end" ? [turnEnd()] : [message(`word ${index}`)];
        if (kind === "stop") records.push({ ...turnEnd(), status: "partial", stop_reason: "usage_limit" });
        if (kind === "rewind") {
          records.unshift({
            type: "rewind",
            event_id: randomId("evt"),
            before: live.splice(back % live.length)[0]!.event_id,
          });
        }
        live.push(...records.flatMap((record) => (record.type === "message.user" ? [record as (typeof live)[0]] : [])));
        all.push(...records);
        batch.push(...records);
        if (cut) batch = (await send(...batch), []);
      }
      await send(...batch);
      const before = await state();
      expect(await textsOf(t.alice, session_id)).toEqual(live.map(({ text }) => text));
      expect((await t.alice.ingest({ session_id, agent: "claude", conversation_id: "a", records: all })).added).toEqual(
        [],
      );
      await rebuild();
      expect(await state()).toEqual(before);
    });
    await fc.assert(property, { seed: 15, numRuns: 25 });
  });
});
