// Clones that are more than a plain checkout.
import { spawnSync } from "node:child_process";
import { existsSync, linkSync } from "node:fs";
import path from "node:path";
import { useProduct } from "@agent-continuity/tests/product";
import { workIn } from "@agent-continuity/tests/tasks";
import { Clone, useClones } from "@agent-continuity/workspace/testing/clones";
import { folderContents } from "@agent-continuity/workspace/testing/folder-contents";

const product = useProduct();
const clones = useClones();

const hasLfs = spawnSync("git", ["lfs", "version"]).status === 0;
if (!hasLfs && process.env.CI) throw new Error("git-lfs is missing.");
if (!hasLfs) console.warn("git-lfs is not installed, so the test of its files is skipped.");

async function handOff(from: Clone) {
  const { session_id } = await product.json(["create", "--title", "A task"], { cwd: from.root });
  return { id: session_id, said: await product.text(["handoff", session_id, "--format", "text"], { cwd: from.root }) };
}

const apply = (id: string, to: Clone, ...args: string[]) =>
  product.text(["work", "apply", id, "--format", "text", ...args], { cwd: to.root });

function cloneWith(origin: Clone, ...options: string[]) {
  origin.git("config", "uploadpack.allowFilter", "true");
  const clone = new Clone(clones.folder());
  clone.git("clone", "--quiet", ...options, `file://${origin.root}`, ".");
  return clone;
}

(hasLfs ? test : test.skip)("the content of Git LFS files travels, and recording writes nothing in .git", async () => {
  const { alice, bob } = clones.team({ ".gitattributes": "*.bin filter=lfs diff=lfs merge=lfs -text\n" });
  alice.git("lfs", "install", "--local");
  alice.commit("a model", { "model.bin": "committed weights" });
  alice.write({ "new.bin": "new weights", "keys.bin": `ghp_${"a1B2c3".repeat(6)}` });
  const before = folderContents(alice.root, []);

  const { id, said } = await handOff(alice);
  expect(folderContents(alice.root, [])).toEqual(before);
  expect(said).toContain("Left out: keys.bin");

  bob.git("lfs", "install", "--local");
  const tree = new Clone(path.join(clones.folder(), "tree"));
  await apply(id, bob, "--worktree", tree.root);
  await apply(id, bob);
  for (const clone of [bob, tree]) {
    expect([clone.read("model.bin"), clone.read("new.bin")]).toEqual(["committed weights", "new weights"]);
    expect(clone.git("status", "--porcelain")).toBe("?? new.bin");
  }
});

test("work inside a submodule is named to both people", async () => {
  const { alice, bob } = clones.team();
  alice.git("-c", "protocol.file.allow=always", "submodule", "add", "--quiet", clones.team().origin.root, "lib");
  alice.commit("add lib");
  alice.git("push", "--quiet", "origin", "main");

  const { id, said } = await handOff(alice.write({ "lib/a.txt": "edited inside" }));
  expect(said).toContain("Left out: lib is a submodule");
  expect(await apply(id, bob)).toContain("Left out: lib is a submodule");

  new Clone(alice.path("lib")).commit("never pushed");
  alice.commit("move lib");
  expect((await handOff(alice)).said).toContain("Left out: lib is a submodule");
});

test("a blobless clone takes work on a base whose files it has never fetched, and sends work back", async () => {
  const { origin, alice } = clones.team();
  const bob = cloneWith(origin, "--filter=blob:none");
  alice.commit("pushed", { "b.txt": "b\n", "c.txt": "c\n" });
  alice.git("push", "--quiet", "origin", "main");
  alice.commit("unpushed", { "b.txt": "changed\n" });

  const { id } = await handOff(alice.write({ "d.txt": "d\n" }));
  await apply(id, bob);
  expect([workIn(bob), bob.git("fsck", "--no-dangling")]).toEqual([workIn(alice), ""]);

  bob.git("mv", "c.txt", "e.txt");
  await product.text(["handoff", id], { cwd: bob.root });
  await apply(id, alice);
  expect(workIn(alice)).toEqual(workIn(bob));
});

test("a sparse clone gets every file of the work, and no other from outside its cone", async () => {
  const { origin, alice } = clones.team({ "in/a": "a", "out/b": "b", "out/c": "c", "out/gone": "x", "far/d": "d" });
  const bob = cloneWith(origin, "--filter=blob:none", "--sparse");
  bob.git("sparse-checkout", "set", "in");
  alice.commit("unpushed", { "out/c": "committed" });
  alice.git("rm", "--quiet", "out/gone");

  await apply((await handOff(alice.write({ "in/a": "edited", "out/b": "edited", "out/new": "new" }))).id, bob);

  expect(folderContents(bob.root)).toEqual(folderContents(alice.root, [".git", "far"]));
  expect(bob.git("status", "--porcelain")).toBe(alice.git("status", "--porcelain"));
});

test("a rename of only the letter case arrives where both names are one file", async () => {
  const { alice, bob } = clones.team({ "Readme.md": "text\n" });
  alice.git("mv", "Readme.md", "README.md");
  bob.git("config", "core.ignoreCase", "true");
  // A second link is how a file system that ignores case looks from here.
  if (!existsSync(bob.path("README.md"))) linkSync(bob.path("Readme.md"), bob.path("README.md"));

  await apply((await handOff(alice)).id, bob);
  expect(workIn(bob)).toEqual(workIn(alice));
});
