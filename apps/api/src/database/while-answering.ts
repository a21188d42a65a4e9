import { silentDatabase } from "./failures.ts";

const QUIET_MS = 2000;

/** Lets `work` take as long as it needs, provided that the database keeps answering `ping`. */
export async function whileAnswering<T>(ping: () => Promise<unknown>, work: T | Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const silence = new Promise<never>((_resolve, reject) => {
    const askAgain = () => timer?.refresh();
    // A refusal, such as of one connection too many, is an answer too. Only those have a severity.
    const onFailure = (cause: Error) => ("severity" in cause ? askAgain() : reject(silentDatabase(cause)));
    timer = setTimeout(() => void ping().then(askAgain, onFailure), QUIET_MS);
  });
  try {
    return await Promise.race([work, silence]);
  } finally {
    clearTimeout(timer);
    timer = undefined;
  }
}
