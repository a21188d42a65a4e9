// An apply is stopped while git is at work. A `git` on PATH sends the signal, once the real one has done a given step.
import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import path from "node:path";
import { useProduct } from "@agent-continuity/tests/product";
import { beginTask, takeUp, turn, workIn } from "@agent-continuity/tests/tasks";
import { useClones } from "@agent-continuity/workspace/testing/clones";

const product = useProduct();
const clones = useClones();
beforeAll(() => product.text(["install", "claude", "--global"]));

function signallingAfter(step: string, signal: string) {
  const folder = clones.folder();
  const real = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  const script = `#!/bin/sh\n${real} "$@" || exit\ncase "$*" in *--dry-run*) ;; *"${step}"*) kill -${signal} $PPID;; esac\n`;
  writeFileSync(path.join(folder, "git"), script, { mode: 0o755 });
  return { PATH: `${folder}:${process.env.PATH}` };
}

async function stoppedApply(step: string, signal: string) {
  const { alice, bob } = clones.team({ "a.txt": "1\n", "b.txt": "1\n" });
  const title = `${signal} after ${step}, in ${path.basename(path.dirname(bob.root))}`;
  const { id, conversation } = await beginTask(product, alice.root, title, () => alice.write({ "a.txt": "2\n" }));
  await product.text(["work", "apply", id], { cwd: bob.root });
  await turn(conversation, "More", () => {
    alice.commit("more", { "a.txt": "3\n", "new/c.txt": "c\n" });
    alice.write({ "b.txt": "staged\n" }).git("add", "b.txt");
  });
  await expect(
    product.text(["work", "apply", id], { cwd: bob.root, env: signallingAfter(step, signal) }),
  ).rejects.toThrow();
  return { alice, bob, id };
}

test.each(["read-tree -m -u", "update-ref"])("killed after %s, it is finished by the same command", async (step) => {
  const { alice, bob, id } = await stoppedApply(step, "KILL");
  const at = { cwd: bob.root };
  for (const command of [
    ["handoff", id],
    ["work", "apply", id, "--dry-run"],
  ]) {
    expect(await product.failure(command, at)).toMatchObject({ message: expect.stringContaining("cut short") });
  }
  await takeUp(product, bob.root, [id, "--apply"]);
  expect([workIn(bob), existsSync(bob.path(".git/index.lock"))]).toEqual([workIn(alice), false]);
});

test("an edit made after the kill is kept", async () => {
  const { bob, id } = await stoppedApply("read-tree -m -u", "KILL");
  bob.write({ "b.txt": "mine\n" });
  expect(await product.failure(["work", "apply", id], { cwd: bob.root })).toMatchObject({
    message: expect.stringMatching(/dirty.* b\.txt\.$/),
  });
  expect([bob.read("a.txt"), bob.read("b.txt"), existsSync(bob.path("new"))]).toEqual(["2\n", "mine\n", false]);
});

test("a request to stop waits until the tree is whole", async () => {
  const { alice, bob } = await stoppedApply("read-tree -m -u", "TERM");
  expect(workIn(bob)).toEqual(workIn(alice));
});
