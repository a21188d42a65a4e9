import type { Launcher } from "../launch.ts";

export const launcher: Launcher = {
  headless: "-p",
  reopen: (id) => ["--resume", id],
  // It takes a piped prompt in a terminal too, and then reads the keyboard from the terminal itself.
  launch: ({ packet, args }) => ({ args: [...args], input: packet }),
};
