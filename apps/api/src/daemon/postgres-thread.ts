// The embedded Postgres has a thread of its own. It then starts while the daemon is still loading, and neither a
// statement nor the wait for the disk holds up the daemon's other work.
import { once } from "node:events";
import { setFlagsFromString } from "node:v8";
import { Worker } from "node:worker_threads";
import { ContinuityError, type ErrorBody } from "@agent-continuity/core/errors";
import { installedPath } from "@agent-continuity/home/installation";
import type { Backend, Reply } from "@agent-continuity/store/engines/pglite-backend";

/** The thread answers once when it has started, and once for each question. */
export type Question = Uint8Array | "close";
export type Answer = { reply?: Reply } | ErrorBody;

export async function startPostgresThread(folder: string): Promise<Backend> {
  // Most of Postgres's code never runs, and most of the rest too seldom to repay V8's optimising compiler.
  setFlagsFromString("--wasm-lazy-validation");
  setFlagsFromString("--wasm-tiering-budget=1000000000");
  const thread = new Worker(installedPath("apps/api/dist/postgres.mjs"), { workerData: folder });
  const nextReply = async (): Promise<Reply | undefined> => {
    const [answer] = (await once(thread, "message")) as [Answer];
    if ("error" in answer) throw new ContinuityError(answer.error.code, answer.error.message, answer.error);
    return answer.reply;
  };
  let previous = nextReply();
  await previous;

  const ask = (question: Question): Promise<Reply | undefined> =>
    (previous = previous.then(() => {
      thread.postMessage(question);
      return nextReply();
    }));
  return {
    exchange: async (request) => (await ask(request).catch(asCrash)) as Reply,
    async close() {
      await ask("close");
    },
  };
}

/** An error that nothing caught has ended the thread. */
function asCrash(error: unknown): Reply {
  return { bytes: new Uint8Array(), crash: String(error) };
}
