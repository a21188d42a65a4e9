import { existsSync } from "node:fs";
import type { Client } from "@agent-continuity/client/client";
import { embeddedStoreFolder } from "@agent-continuity/home/daemon-address";
import type { Context } from "../../context.ts";

/** The embedded store, if there is one and the command's own store is another. */
export function embeddedStoreBeside(context: Context): Client | undefined {
  if (context.client.store.address === "embedded" || !existsSync(embeddedStoreFolder(context.home))) return undefined;
  return context.connect({ local: true, server: undefined });
}
