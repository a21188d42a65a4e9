// The credential is kept in local storage and sent as a header. A cookie would also go to every other port of the host.
import { Watched } from "../watched.ts";
import { SERVER_URL } from "./server.ts";

const KEY = `agent-continuity ${SERVER_URL}`;

interface Credential {
  token: string | null;
  /** Why there is none, if the server refused the last. */
  refusal?: string;
}

export const credential: Watched<Credential> = new Watched<Credential>({ token: storage()?.getItem(KEY) ?? null });

// Signing in or out in one tab does so in all.
addEventListener("storage", ({ key, newValue }) => key === KEY && credential.set({ token: newValue }));

export function signIn(token: string): void {
  storage()?.setItem(KEY, token);
  credential.set({ token });
}

export function signOut(refusal?: string): void {
  storage()?.removeItem(KEY);
  credential.set({ token: null, refusal });
}

/** A browser that blocks site data throws here. Signing in then lasts until the page is reloaded. */
function storage(): Storage | undefined {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}
