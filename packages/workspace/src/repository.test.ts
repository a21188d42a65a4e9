import { mkdirSync, symlinkSync } from "node:fs";
import path from "node:path";
import { normaliseProject } from "./project-name.ts";
import { findRepository } from "./repository.ts";
import { useClones } from "./testing/clones.ts";

const { folder, init, team } = useClones();

test.each([
  "git@github.com:acme/api.git",
  "github.com:acme/api",
  "ssh://git@github.com:22/acme/api.git",
  "ssh://git@ssh.github.com:443/acme/api",
  "https://github.com/Acme/API/",
  "https://dev:p@ss/word@github.com/acme/api.git",
  "https://github.com/acme/api.git?private_token=abc",
  "git+https://token@github.com/acme/api",
  "dev:password@github.com/acme/api",
  "github.com/acme/api",
])("%s is the project github.com/acme/api", (url) => {
  expect(normaliseProject(url)).toBe("github.com/acme/api");
});

test.each([
  ["git@ssh.dev.azure.com:v3/acme/shop/api", "https://acme@dev.azure.com/acme/shop/_git/api"],
  ["ssh://git@git.acme.io:7999/shop/api.git", "https://git.acme.io/scm/shop/api.git"],
  ["file:///srv/git/api.git", "/srv/git/api/"],
])("%s and %s agree", (one, other) => {
  expect(normaliseProject(one)).toBe(normaliseProject(other));
});

test.each(["default", "My Shop", "team:shop", "acme/api"])("the plain name %s stays as it is", (name) => {
  expect(normaliseProject(name)).toBe(name);
});

test("long addresses fit a project's name and stay apart", () => {
  const [one, other] = ["a", "b"].map((end) => normaliseProject(`https://acme.io/${"x".repeat(300)}${end}`));
  expect(one).toHaveLength(200);
  expect(one).not.toBe(other);
  expect(normaliseProject(one!)).toBe(one);
});

test("clones, work trees, subfolders and links of one repository are one project", () => {
  const { alice, bob } = team();
  const [tree, link] = [folder(), path.join(folder(), "link")];
  alice.git("worktree", "add", "-b", "side", tree);
  mkdirSync(alice.path("src"));
  symlinkSync(alice.path("src"), link);

  for (const place of [tree, link, alice.path("src/deleted")]) {
    expect(findRepository(place)?.project).toBe(bob.repository.project);
  }
  expect(findRepository(link)?.root).toBe(alice.root);
  expect(findRepository(tree)).toMatchObject({ branch: "side", commonDir: alice.path(".git") });
});

test("a remote's shorthand is expanded, whatever the remote is called", () => {
  const clone = init();
  clone.git("config", "url.https://github.com/.insteadOf", "gh:");
  clone.git("remote", "add", "upstream", "gh:acme/api");
  expect(clone.repository.project).toBe("github.com/acme/api");
});

test("without a remote the project is the root commit, and before that the folder's own", () => {
  const clone = init();
  expect(clone.repository).toMatchObject({
    project: expect.stringMatching(/^folder\/repo-/),
    head: null,
    branch: "main",
  });

  const first = clone.commit("first", { a: "1" });
  const second = clone.commit("second", { a: "2" });
  clone.git("pack-refs", "--all");
  expect(clone.repository).toMatchObject({ project: first, head: second });

  clone.git("checkout", "--quiet", first);
  expect(clone.repository).toMatchObject({ head: first, branch: null });
});

test("a folder outside any repository has none", () => {
  expect(findRepository(folder())).toBeNull();
});
