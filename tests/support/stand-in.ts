import { existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { installedPath } from "@agent-continuity/home/installation";
import { eventually } from "./eventually.ts";
import type { Product } from "./product.ts";

/** An executable of an agent's name, which does nothing until the test lets it exit. */
export class StandIn {
  readonly folder: string;

  constructor(product: Product, agent: string) {
    this.folder = mkdtempSync(path.join(product.root, "stand-in-"));
    symlinkSync(installedPath("tests/support/stand-in.cjs"), this.#file(agent));
  }

  get hasStarted() {
    return existsSync(this.#file("start.json"));
  }

  /** How it was started, once it has been. Each start is given once. */
  async started() {
    const start = await eventually(() => JSON.parse(readFileSync(this.#file("start.json"), "utf8")), 60_000);
    rmSync(this.#file("start.json"));
    return start;
  }

  ignoreSigterm() {
    writeFileSync(this.#file("stubborn"), "");
  }

  exit(code = 0) {
    writeFileSync(this.#file("exit"), String(code));
  }

  #file(name: string) {
    return path.join(this.folder, name);
  }
}

/** Options that put a stand-in on PATH as `agent`, ahead of any real one. */
export function standInFor(product: Product, agent: string, cwd: string, { folder } = new StandIn(product, agent)) {
  return { cwd, env: { PATH: `${folder}${path.delimiter}${product.env.PATH}`, STAND_IN_FOLDER: folder } };
}

/** Runs `continue` until its stand-in agent has started. The test then plays the agent's part, and lets it exit. */
export async function continueWith(product: Product, agent: string, cwd: string, ...args: string[]) {
  const standIn = new StandIn(product, agent);
  const options = standInFor(product, agent, cwd, standIn);
  const { child, output, finished } = product.start(["continue", "--with", agent, ...args], options);
  child.stdin.end();
  await eventually(() => expect(output.stdout !== "" || child.exitCode !== null).toBe(true));
  if (!standIn.hasStarted) throw new Error(`The agent never started: ${(await finished).stderr}`);

  return {
    ...(await standIn.started()),
    exit(code = 0) {
      standIn.exit(code);
      return finished;
    },
  };
}
