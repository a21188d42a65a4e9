import { silentDatabase } from "./failures.ts";

const QUIET_MS = 2000;

/** Lets `work` take as long as it needs, provided that the database keeps answering `ping`. */
export function whileAnswering<T>(ping: () => Promise<unknown>, work: T | Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    // Refreshing a cleared timer does nothing.
    const askAgain = () => timer.refresh();
    // A refusal, such as of one connection too many, is an answer too. Only those have a severity.
    const onFailure = (cause: Error) => ("severity" in cause ? askAgain() : reject(silentDatabase(cause)));
    const timer = setTimeout(() => void ping().then(askAgain, onFailure), QUIET_MS);
    void Promise.resolve(work)
      .then(resolve, reject)
      .then(() => clearTimeout(timer));
  });
}
