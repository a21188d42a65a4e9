import { createRequire } from "node:module";
import { serverProgram } from "@agent-continuity/home/daemon-report";

/** Runs the server's bundle in this very process, so that a supervisor's signals reach it and nothing outlives them. */
export async function becomeServer(args: string[]): Promise<void> {
  const program = serverProgram();
  process.argv = [process.execPath, program, ...args];
  await createRequire(program)("./server.cjs");
}
