// What `continue` and `start` do with the terminal between agents.
import { spawnSync } from "node:child_process";
import { createInterface } from "node:readline";
import { isatty } from "node:tty";
import { agentAround } from "@agent-continuity/agents/agents";
import { ContinuityError } from "@agent-continuity/core/errors";
import type { Context } from "../../context.ts";

const COUNTDOWN_SECONDS = 5;

/** What a full-screen program switches on. Leaving the other screen moves the cursor even when it was not in use. */
const SCREEN_RESET = [
  "\x1b[?2026l\x1b7\x1b[?1049l\x1b[r\x1b8", // held output, the other screen, a scrolling region
  "\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1006l\x1b[?1004l\x1b[?2031l", // reports of the mouse, the focus and the theme
  "\x1b[?2004l\x1b[<9u\x1b[>4m\x1b[?1l\x1b>", // marked pastes, and the keyboard's modes
  "\x1b[0m\x1b[?7h\x1b[?25h\r\n\x1b[J", // colours, wrapping and the cursor
].join("");

/** An agent's shell may be a terminal too, with nobody at it. */
export function hasPerson({ env }: Context): boolean {
  return isatty(0) && isatty(2) && agentAround(env) === undefined;
}

/** Gives a function that puts the terminal back as it is now, for after an agent that had no time to. */
export function saveTerminal(): () => void {
  if (!isatty(0)) return () => {};
  const stty = (...args: string[]) => spawnSync("stty", args, { stdio: ["inherit", "pipe", "ignore"] }).stdout;
  const modes = String(stty("-g")).trim();
  return () => {
    stty(modes);
    if (isatty(1)) process.stdout.write(SCREEN_RESET);
  };
}

/** Keys that mean nothing here are dropped, so that what was being typed to one agent does not reach the next. */
export function countDown(context: Context, stopped: string, signal: AbortSignal): Promise<"go" | "stay"> {
  const { stdin } = process;
  return new Promise((resolve) => {
    let seconds = COUNTDOWN_SECONDS;
    const show = () => context.progress(`In ${seconds}… Enter goes on now, S stays with ${stopped}, Ctrl-C stops.`);
    const timer = setInterval(() => (--seconds > 0 ? show() : end("go")), 1000);
    const onAbort = () => end("go");
    function onKeys(keys: Buffer): void {
      const typed = keys.toString().toLowerCase();
      if (typed.includes("\x03")) process.kill(process.pid, "SIGINT");
      else if (typed === "s") end("stay");
      else if (typed === "\r") end("go");
    }
    function end(choice: "go" | "stay"): void {
      clearInterval(timer);
      signal.removeEventListener("abort", onAbort);
      stdin.off("data", onKeys).setRawMode(false).pause();
      context.progress("");
      resolve(choice);
    }
    signal.addEventListener("abort", onAbort);
    stdin.setRawMode(true).on("data", onKeys).resume();
    show();
  });
}

/** Asks until `read` makes something of the answer. */
export async function ask<T>(question: string, read: (answer: string) => T | undefined): Promise<T> {
  // The terminal's own line editing is enough, and leaves Ctrl-C to end the command.
  const lines = createInterface({ input: process.stdin, terminal: false });
  try {
    process.stderr.write(question);
    for await (const line of lines) {
      const answer = read(line.trim());
      if (answer !== undefined) return answer;
      process.stderr.write(question);
    }
  } finally {
    lines.close();
  }
  process.stderr.write("\n");
  throw new ContinuityError("invalid_input", "The question got no answer, so nothing was started.");
}
