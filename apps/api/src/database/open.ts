import { openPostgres } from "@agent-continuity/store/engines/postgres";
import { openStore, type StoreOptions } from "@agent-continuity/store/open-store";
import type { Store } from "@agent-continuity/store/store";
import { cannotOpen } from "./opening-failures.ts";
import type { Probe } from "./probe.ts";

export interface OpenDatabase {
  store: Store;
  ping: () => Promise<void>;
  close(): Promise<void>;
}

/** Opens and migrates the store in the database that `probe` has reached. */
export async function openDatabase(probe: Probe, options: StoreOptions = {}): Promise<OpenDatabase> {
  const { url, variable } = probe.database;
  try {
    const store = await openStore(openPostgres(url), { ...options, onlyIfUnused: variable === "DATABASE_URL" });
    return { store, ping: probe.ping, close: () => probe.close().then(() => store.close()) };
  } catch (error) {
    throw cannotOpen(probe.database, error);
  }
}
