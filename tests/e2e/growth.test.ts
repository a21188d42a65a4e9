import { eventually } from "@agent-continuity/tests/eventually";
import { useProduct } from "@agent-continuity/tests/product";
import { describeWithPostgres, query } from "@agent-continuity/tests/services";

const HALF = 5000;
const STEP = 1000;

describeWithPostgres("10,000 events, frequent checkpoints, a fork and a prune", () => {
  const product = useProduct("postgres");
  const ask = async (statement: string) =>
    (await query(product.env.AGENT_CONTINUITY_DATABASE_URL!, statement))[0].value;

  async function growTo(messages: number): Promise<string> {
    const lines = Array.from({ length: messages }, (_, n) =>
      JSON.stringify({ role: n % 2 ? "assistant" : "user", text: `Step ${n}.` }),
    );
    const [{ session_id }] = (await product.json(["import", product.write("chat.jsonl", `${lines.join("\n")}\n`)]))
      .sessions;
    await product.json(["checkpoint", session_id, "--decision", `Reached ${messages}.`]);
    return session_id;
  }

  /** The bytes of all live rows once the jobs are done, which unlike a table's size does not wait for a vacuum. */
  async function storedBytes(): Promise<number> {
    const behind = `select count(*)::integer as value from projections join branches using (session_id, branch_id)
      where least(position, indexed_position, compacted_position) < head_position`;
    await eventually(async () => expect(await ask(behind)).toBe(0));
    const sums = ["events", "passages", "projections", "checkpoints"].map(
      (table) => `(select sum(length(stored::text)) from ${table} as stored)`,
    );
    return ask(`select (${sums.join(" + ")})::integer as value`);
  }

  test("storage grows linearly, and every kept branch resumes and verifies", async () => {
    let session = "";
    const bytes = [];
    for (let messages = STEP; messages <= 2 * HALF; messages += STEP) {
      session = await growTo(messages);
      if (messages % HALF === 0) bytes.push(await storedBytes());
    }
    expect(bytes[1]! / bytes[0]!).toBeLessThan(2.1);

    await product.json(["branch-create", session, "--name", "early", "--at", "1234"]);
    const finished = await product.json(["create", "--title", "Finished"]);
    await product.json(["complete", finished.session_id]);
    await product.json(["config", "set", "retention.completed_days", "--value", "0"]);
    expect((await product.json(["prune", "--apply"])).sessions).toMatchObject([{ session_id: finished.session_id }]);

    expect(await product.text(["resume", session, "--branch", "main"])).toContain("Reached 10000.");
    const early = await product.text(["resume", session, "--branch", "early"]);
    expect(early).toContain("Reached 1000.");
    expect(early).not.toContain("Reached 2000.");
    expect(await product.json(["verify"])).toMatchObject({ valid: true, sessions: 1 });
  });
});
