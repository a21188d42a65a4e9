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
    return this.#tmux("capture-pane", "-p", "-S", "-");
  }

  /** What a program that was ended in a hurry may leave behind. */
  get modes() {
    const [screen, mouse, cursor] = this.#tmux("display", "-p", "#{alternate_on}#{mouse_any_flag}#{cursor_flag}");
    return { isOnOtherScreen: screen === "1", hearsMouse: mouse === "1", showsCursor: cursor === "1" };
  }

  shows(text: string, limitMs = 60_000) {
    return eventually(() => expect(this.text).toContain(text), limitMs);
  }

  clear() {
    this.#tmux("send-keys", "-R", ";", "clear-history");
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
