import { isContinuityError } from "@agent-continuity/core/errors";
import fc from "fast-check";
import { describeStore, startTask } from "../testing/test-store.ts";

function mutationsOf(text: string) {
  const piece = fc.oneof(fc.string({ unit: "binary", maxLength: 3 }), fc.constantFrom("\0", "\n", "'", "-", "9"));
  return fc
    .tuple(fc.nat(text.length), fc.nat(3), piece)
    .map(([at, removed, added]) => text.slice(0, at) + added + text.slice(at + removed))
    .filter((mutated) => mutated !== text);
}

describeStore((t) => {
  test("a changed cursor opens nothing, and is refused with a clear error", async () => {
    const { session_id, say } = await startTask(t.alice);
    await say("Fix the cart total.");
    const { cursor } = await t.alice.probe({ session_id });
    await t.alice.expandCursor({ cursor });

    const property = fc.asyncProperty(mutationsOf(cursor), async (changed) => {
      await expect(t.alice.expandCursor({ cursor: changed })).rejects.toMatchObject({ code: "not_found" });
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });

  test("a changed bookmark of the session list gives a page or a clear error", async () => {
    await Promise.all([startTask(t.alice), startTask(t.alice)]);
    const { next } = await t.alice.listSessions({ limit: 1 });

    const property = fc.asyncProperty(mutationsOf(next!), (after) =>
      t.alice.listSessions({ after }).then(
        ({ sessions }) => Array.isArray(sessions),
        (error) => isContinuityError(error, "invalid_input"),
      ),
    );
    await fc.assert(property, { seed: 2, numRuns: 200 });
  });
});
