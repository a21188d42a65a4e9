import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { type Client, connect, stopDaemon } from "@agent-continuity/client/sdk";

/** Runs `work` on a real store in a temporary home, so that the exam never touches the user's own. */
export async function withScratchStore<Result>(
  work: (client: Client, home: string) => Promise<Result>,
): Promise<Result> {
  // `stopDaemon` would look for the daemon of that database.
  delete process.env.AGENT_CONTINUITY_DATABASE_URL;
  const home = mkdtempSync(path.join(tmpdir(), "exam-"));
  try {
    return await work(connect({ home, local: true }), home);
  } finally {
    await stopDaemon(home);
    rmSync(home, { recursive: true, force: true });
  }
}
