import type { Target } from "../target.ts";
import { type Exchange, readBody, startExchange } from "./exchange.ts";
import type { Route } from "./route.ts";

/** Stops watching. */
export type Release = () => void;

const QUIET_MS = 1500;
/** The embedded database blocks its daemon while it works, so silence there says less. */
const PROBE_MS = { remote: 2500, local: 20_000 };

export function abortAfter(exchange: Exchange, ms: number): Release {
  const timer = setTimeout(() => exchange.abort(new Error("it did not answer in time")), ms);
  return () => clearTimeout(timer);
}

/** Lets a request take as long as it needs, provided that the server keeps saying that it is ready. */
export function abortWhenDead(exchange: Exchange, route: Route, target: Target): Release {
  let probe: Exchange | undefined;
  let released = false;
  const timer = setTimeout(() => void check(), QUIET_MS);

  async function check(): Promise<void> {
    probe = startExchange(route, target, { method: "GET", path: "/readyz" });
    const ready = await saysReady(probe, PROBE_MS[target.kind]);
    probe = undefined;
    if (released) return;
    if (ready) timer.refresh();
    else exchange.abort(new Error("it has stopped answering"));
  }

  return () => {
    released = true;
    clearTimeout(timer);
    probe?.abort(new Error("no longer needed"));
  };
}

async function saysReady(probe: Exchange, withinMs: number): Promise<boolean> {
  const release = abortAfter(probe, withinMs);
  try {
    const response = await probe.response;
    await readBody(response);
    // A gateway may keep this path to itself, which says nothing against the server.
    return (response.statusCode ?? 500) < 500;
  } catch {
    return false;
  } finally {
    release();
  }
}
