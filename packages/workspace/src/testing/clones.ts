import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { findRepository } from "../repository.ts";

const IDENTITY = ["-c", "user.name=Dev", "-c", "user.email=dev@example.com", "-c", "commit.gpgSign=false"];

/** A real repository, driven as a person would. */
export class Clone {
  readonly root: string;

  constructor(root: string) {
    this.root = root;
  }

  get repository() {
    return findRepository(this.root)!;
  }

  git(...args: string[]) {
    return this.pipe("", ...args);
  }

  pipe(input: string | Buffer, ...args: string[]) {
    return execFileSync("git", [...IDENTITY, ...args], { cwd: this.root, input, stdio: "pipe" })
      .toString()
      .trim();
  }

  path(name: string) {
    return path.join(this.root, name);
  }

  read(name: string) {
    return readFileSync(this.path(name), "utf8");
  }

  write(files: Record<string, string | Buffer>) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(path.dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), content);
    }
    return this;
  }

  commit(message: string, files: Record<string, string | Buffer> = {}) {
    this.write(files).git("add", "--all");
    this.git("commit", "--quiet", "--message", message);
    return this.git("rev-parse", "HEAD");
  }

  subjects() {
    return this.git("log", "--format=%s").split("\n");
  }
}

/** Makes repositories in a temporary folder that goes when the test file ends. */
export function useClones() {
  const top = realpathSync(mkdtempSync(path.join(tmpdir(), "clones-")));
  afterAll(() => rmSync(top, { recursive: true, force: true }));
  const folder = () => mkdtempSync(path.join(top, "repo-"));

  function init(...options: string[]) {
    const made = new Clone(folder());
    made.git("init", "--quiet", "--initial-branch=main", ...options);
    return made;
  }

  function cloneOf(source: Clone) {
    const made = new Clone(folder());
    made.git("clone", "--quiet", source.root, ".");
    return made;
  }

  function team(files: Record<string, string> = { "a.txt": "one\n" }) {
    const origin = init("--bare");
    const alice = init();
    alice.commit("first", files);
    alice.git("remote", "add", "origin", origin.root);
    alice.git("push", "--quiet", "origin", "main");
    return { origin, alice, bob: cloneOf(origin) };
  }

  return { folder, init, cloneOf, team };
}
