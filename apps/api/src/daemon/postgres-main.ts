// What runs on the embedded Postgres's thread.
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { isContinuityError } from "@agent-continuity/core/errors";
import { type Backend, startBackend } from "@agent-continuity/store/engines/pglite-backend";
import type { Answer, Question } from "./postgres-thread.ts";

const daemon = parentPort as MessagePort;
const answer = (message: Answer): void => daemon.postMessage(message);

async function respond(backend: Backend, question: Question): Promise<Answer> {
  if (question !== "close") return { reply: await backend.exchange(question) };
  await backend.close();
  return {};
}

try {
  const backend = await startBackend(workerData as string);
  daemon.on("message", (question: Question) => void respond(backend, question).then(answer));
  answer({});
} catch (error) {
  if (!isContinuityError(error)) throw error;
  answer(error.toBody());
}
