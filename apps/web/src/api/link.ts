// What only a daemon's page does.
import { currentPlace, replacePlace } from "../routing/location.ts";
import { credential, signIn, signOut } from "./credential.ts";
import { send } from "./send.ts";
import { IS_LOCAL } from "./server.ts";

/** Exchanges the one-time code in the address for a credential, and takes it out of the browser's history. */
export async function redeemLink(): Promise<void> {
  const code = new URLSearchParams(location.hash.split("?")[1]).get("code");
  if (!IS_LOCAL || code === null) return;
  replacePlace(currentPlace.value);
  try {
    const response = await send("/page/credential", { method: "POST", token: code });
    signIn(((await response.json()) as { credential: string }).credential);
  } catch (error) {
    // Whoever opens their own link a second time is still signed in.
    if (credential.value.token === null) signOut((error as Error).message);
  }
}

/**
 * Keeps the daemon from idling out, by a request that stays open: timers stop in a background tab. One tab at a time
 * holds it, since a browser allows only six connections to a host.
 */
export function keepDaemonAwake(): () => void {
  const stop = new AbortController();
  const { signal } = stop;
  const hold = async () => (await send("/page/presence", { signal })).text();
  // It fails when the daemon stops, which the next refresh reports.
  navigator.locks.request("presence", { signal }, hold).catch(() => {});
  return () => stop.abort();
}
