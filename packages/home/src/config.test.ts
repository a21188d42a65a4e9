import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { repositoryKey } from "./work-tree.ts";
import { bindingAt, readConfig, withBinding } from "./config.ts";
import { readCredentials } from "./credentials.ts";
import { installedPath } from "./installation.ts";

let home: string;
beforeEach(() => void (home = mkdtempSync(path.join(tmpdir(), "continuity-config-"))));
afterEach(() => rmSync(home, { recursive: true }));

function configOf(content: string | Buffer) {
  writeFileSync(path.join(home, "config.json"), content);
  return readConfig(home);
}

test("a home of format version 1 still opens", () => {
  const old = installedPath("tests/fixtures/home-v1");
  expect(readConfig(old)).toEqual({
    capture: { visibility: "private" },
    repositories: {
      "/home/ana/shop/.git": { project: "github.com/acme/shop", server: "https://continuity.example.com" },
    },
  });
  expect(readCredentials(old)).toEqual({ "https://continuity.example.com": { token: "not-a-real-token" } });
});

test.each(["utf8", "utf16le"] as const)(
  "a config saved as %s with a BOM and CRLF reads like a clean one",
  (encoding) => {
    expect(configOf(Buffer.from('\ufeff{\r\n"project": "商店"\r\n}\r\n', encoding)).project).toBe("商店");
  },
);

test.each([
  ['{"server": "x', "not valid JSON"],
  ["[]", "JSON object"],
  ['{"version": 2}', "newer release"],
  ['{"version": "one"}', "version must be 1"],
  ['{"capture": {"visibility": "privat"}}', "capture.visibility"],
  ['{"repositories": {"/a": {"server": 1}}}', "must be a string"],
])("%s is refused, with the cause", (content, cause) => {
  expect(() => configOf(content)).toThrow(cause);
});

test("a binding holds in a repository's folders and worktrees, and nowhere else", () => {
  const git = (command: string) =>
    execFileSync("git", command.split(" "), { cwd: home, stdio: "ignore", env: { PATH: process.env.PATH } });
  git("init shop");
  git("init diary");
  git("-C shop -c user.name=a -c user.email=a@b commit --allow-empty -m first");
  git("-C shop worktree add ../hotfix");
  mkdirSync(path.join(home, "shop/src"));

  const config = withBinding(readConfig(home), repositoryKey(path.join(home, "shop")), { server: "https://team" });
  const servers = ["shop/src", "hotfix", "diary", "."].map(
    (folder) => bindingAt(config, path.join(home, folder)).server,
  );
  expect(servers).toEqual(["https://team", "https://team", undefined, undefined]);
});
