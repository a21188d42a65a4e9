import type { Store } from "../store.ts";

/** A larger store would keep the caller waiting for longer than a client does. */
const AWAITED_BYTES = 128 * 1024 * 1024;

/** Clears the embedded store's files after an erasure or a removal. If they are not clean yet, returns why. */
export async function purgeFiles({ purge }: Store): Promise<string | null> {
  try {
    if (!purge || (await purge(AWAITED_BYTES))) return null;
    return "The store is large, so its files are cleared of the text in the background, starting within seconds.";
  } catch (error) {
    const reason = error instanceof Error ? error.message : String(error);
    return `The store's files still hold the text, as clearing them failed: ${reason}. The daemon keeps trying.`;
  }
}
