import { isContinuityError } from "@agent-continuity/core/errors";
import { useEffect, useRef, useState } from "preact/hooks";

export interface Query<T> {
  /** The last answer. It stays while the next is on its way, and through an outage. */
  data?: T;
  error?: Error;
  /** Whether `data` answers earlier inputs than the present ones. */
  isStale: boolean;
  /** Asks again, and ends when the answer or the failure is in. */
  reload: () => Promise<void>;
}

interface Options {
  /** Ask again this often, while the tab can be seen. */
  refreshMs?: number;
  /** Wait this long for the inputs to settle. */
  delayMs?: number;
  /** The inputs only say when to ask again, so an answer to earlier ones is still worth showing in an outage. */
  outlivesInputs?: boolean;
}

const RETRY_MS = 5000;

/** Loads something, and again whenever one of `inputs` changes. */
export function useQuery<T>(
  load: (signal: AbortSignal) => Promise<T>,
  inputs: unknown[],
  options: Options = {},
): Query<T> {
  const [state, setState] = useState<{ data?: T; error?: Error; key?: string }>({});
  const [reloads, setReloads] = useState(0);
  const waiting = useRef<(() => void)[]>([]);
  const key = JSON.stringify(inputs);

  useEffect(() => {
    const stop = new AbortController();
    const waitingForThis = [...waiting.current];
    let timer = setTimeout(() => void ask(), options.delayMs);

    function askAgainIn(ms: number) {
      timer = setTimeout(() => (document.hidden ? askAgainIn(ms) : void ask()), ms);
    }

    async function ask() {
      try {
        const data = await load(stop.signal);
        if (stop.signal.aborted) return;
        setState({ data, key });
        if (options.refreshMs) askAgainIn(options.refreshMs);
      } catch (error) {
        if (stop.signal.aborted) return;
        const mayPass = isContinuityError(error, "unreachable", "overloaded", "rate_limited");
        setState((last) => ({
          ...(mayPass && (last.key === key || options.outlivesInputs) ? last : { key }),
          error: error as Error,
        }));
        if (mayPass) askAgainIn(RETRY_MS);
      }
      waiting.current = waiting.current.filter((waiter) => !waitingForThis.includes(waiter));
      for (const waiter of waitingForThis) waiter();
    }

    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [key, reloads]);

  const reload = () =>
    new Promise<void>((resolve) => {
      waiting.current.push(resolve);
      setReloads((count) => count + 1);
    });
  return { data: state.data, error: state.error, isStale: state.key !== key, reload };
}
