import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { Clone } from "@agent-continuity/workspace/testing/clones";
import { folderContents } from "@agent-continuity/workspace/testing/folder-contents";
import type { Product } from "./product.ts";

/** A user with a HOME and a repository of their own, and no agent or agent-continuity on PATH. */
export class Desk {
  readonly user: Clone;
  readonly shop: Clone;
  readonly options: { cwd: string; env: Record<string, string> };

  constructor(product: Product) {
    const home = mkdtempSync(path.join(product.root, "o'hara "));
    this.user = new Clone(home);
    this.shop = new Clone(path.join(home, "shop"));
    execFileSync("git", ["init", "--quiet", this.shop.root]);
    const programs = path.join(home, "programs");
    mkdirSync(programs);
    symlinkSync(process.execPath, path.join(programs, "node"));
    const env = { HOME: home, AGENT_CONTINUITY_HOME: `${home}-data`, PATH: `${programs}:/usr/bin:/bin` };
    this.options = { cwd: this.shop.root, env };
  }

  contents() {
    return folderContents(this.user.root, ["shop/.git"]);
  }

  settings(name: string) {
    return JSON.parse(readFileSync(this.shop.path(name), "utf8"));
  }

  /** Runs a program as an agent would, with nothing of ours in its environment. */
  spawn(command: string, args: string[], input = "") {
    const env = { HOME: this.user.root, PATH: "/usr/bin:/bin" };
    const { status, stdout, stderr } = spawnSync(command, args, { cwd: this.shop.root, env, input, encoding: "utf8" });
    return { status, stdout, stderr };
  }
}
