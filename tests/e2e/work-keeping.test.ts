// Recorded work over time: what the first release stored, and what backups and moves do with today's.
import { installedPath } from "@agent-continuity/home/installation";
import { type Product, useProduct } from "@agent-continuity/tests/product";
import { workIn } from "@agent-continuity/tests/tasks";
import { useClones } from "@agent-continuity/workspace/testing/clones";

// Never make this fixture again: it stands for the work that the first release recorded.
const RELEASED = installedPath("tests/fixtures/work-v1/backup.jsonl.gz");

const product = useProduct();
const restored = useProduct();
const clones = useClones();

async function applied(from: Product, id: string, ...args: string[]) {
  const clone = clones.init();
  await from.text(["work", "apply", id, ...args], { cwd: clone.root });
  return clone;
}

test("the first release's work applies, new work grows from it, and a backup holds both", async () => {
  await product.text(["restore", RELEASED]);
  const [{ session_id: id }] = (await product.json(["list"])).sessions;
  const clone = await applied(product, id);
  expect([clone.repository.branch, clone.subjects(), clone.git("status", "--porcelain")]).toEqual([
    "feat/cart",
    ["Begin the cart"],
    "M a.txt\n?? new.txt",
  ]);
  const released = workIn(clone);

  clone.commit("Go on", { "b.txt": "b\n" });
  await product.text(["handoff", id], { cwd: clone.write({ "c.txt": "c\n" }).root });
  await restored.text(["restore", (await product.json(["backup"])).path]);

  expect((await restored.json(["verify"])).valid).toBe(true);
  expect(workIn(await applied(restored, id))).toEqual(workIn(clone));
  expect(workIn(await applied(restored, id, "--at", "2"))).toEqual(released);
});
