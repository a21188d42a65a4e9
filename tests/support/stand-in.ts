import { existsSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { installedPath } from "@agent-continuity/home/installation";
import { eventually } from "./eventually.ts";
import type { Product } from "./product.ts";

/** Options that put a stand-in on PATH as `agent`, ahead of any real one. */
export function standInFor(product: Product, agent: string, cwd: string) {
  const folder = mkdtempSync(path.join(product.root, "stand-in-"));
  symlinkSync(installedPath("tests/support/stand-in.cjs"), path.join(folder, agent));
  return { cwd, env: { PATH: `${folder}${path.delimiter}${product.env.PATH}`, STAND_IN_FOLDER: folder } };
}

/** Runs `continue` until its stand-in agent has started. The test then plays the agent's part, and lets it exit. */
export async function continueWith(product: Product, agent: string, cwd: string, ...args: string[]) {
  const options = standInFor(product, agent, cwd);
  const file = (name: string) => path.join(options.env.STAND_IN_FOLDER, name);
  const { child, output, finished } = product.start(["continue", "--with", agent, ...args], options);
  child.stdin.end();
  await eventually(() => expect(output.stdout !== "" || child.exitCode !== null).toBe(true));
  if (!existsSync(file("start.json"))) throw new Error(`The agent never started: ${(await finished).stderr}`);

  return {
    ...JSON.parse(readFileSync(file("start.json"), "utf8")),
    exit(code = 0) {
      writeFileSync(file("exit"), String(code));
      return finished;
    },
  };
}
