import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually } from "../support/eventually.ts";
import type { Product } from "../support/product.ts";

/** A terminal window, in which a test types as a person would. */
export class Terminal {
  readonly #name = randomUUID();
  readonly #product: Product;

  constructor(product: Product, cwd: string, command: string[]) {
    this.#product = product;
    const window = ["new-session", "-d", "-x", "160", "-y", "100", "-c", cwd, ...command];
    // A program that exits leaves its last words on the screen.
    this.#tmux("start-server", ";", "set", "-g", "remain-on-exit", "on", ";", ...window);
  }

  get text() {
    return this.#tmux("capture-pane", "-p", "-J", "-S", "-");
  }

  shows(text: string) {
    return eventually(() => expect(this.text).toContain(text), 60_000);
  }

  press(...keys: string[]) {
    this.#tmux("send-keys", ...keys);
  }

  async enter(line: string) {
    this.press("-l", line);
    await this.shows(line);
    // Codex takes an Enter that follows a burst of keys for part of a paste.
    await this.pause();
    this.press("Enter");
  }

  /** As a person does between keys. */
  pause() {
    return sleep(1000);
  }

  close() {
    this.#tmux("kill-server");
  }

  #tmux(...args: string[]) {
    return execFileSync("tmux", ["-u", "-L", this.#name, ...args], { env: this.#product.env, encoding: "utf8" });
  }
}
