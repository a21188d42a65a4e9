import { createRequire } from "node:module";
import { serverProgram } from "@agent-continuity/home/installation";
import type { Context } from "../../context.ts";

/** Runs the server's bundle in this very process, so that a supervisor's signals reach it and nothing outlives them. */
export async function becomeServer(args: string[], { globals }: Context): Promise<void> {
  const program = serverProgram();
  process.argv = [process.execPath, program, ...args, `--format=${globals.format}`];
  await createRequire(program)("./server.cjs");
}
