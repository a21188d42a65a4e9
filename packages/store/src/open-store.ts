import { callersByTokenHash } from "./access/authenticate.ts";
import { BriefCache } from "./brief-cache.ts";
import type { Engine } from "./engine.ts";
import { appendAlone } from "./log/append-alone.ts";
import { AppendQueue } from "./log/append-queue.ts";
import { appendTogether } from "./log/append-together.ts";
import { SessionCache } from "./log/session-cache.ts";
import { migrate, type MigrateOptions } from "./migrations/migrate.ts";
import { randomId } from "./random.ts";
import type { Db } from "./schema.ts";
import { loadPolicy } from "./settings.ts";
import type { BranchRef, Store } from "./store.ts";

export interface StoreOptions extends MigrateOptions {
  /** Told of each branch that a commit has moved. It must neither throw nor make the commit wait. */
  onAppend?: (branch: BranchRef) => void;
}

export async function openStore(
  engine: Engine,
  { onAppend = () => {}, ...options }: StoreOptions = {},
): Promise<Store> {
  const { db } = engine;
  await migrate(db, options);
  const store: Store = {
    id: await claimStoreId(db),
    db,
    scheduling: engine.scheduling,
    policy: new BriefCache(() => loadPolicy(db)),
    callers: callersByTokenHash(db),
    sessions: new SessionCache(db),
    appends: new AppendQueue({
      together: (appends) => appendTogether(store, appends),
      alone: (append) => appendAlone(store, append),
    }),
    onAppend,
    purge: engine.purge,
    close: () => engine.close(),
  };
  return store;
}

/** Made at first use rather than by a migration, so that stores copied from one template differ. */
async function claimStoreId(db: Db): Promise<string> {
  const stored = db.selectFrom("store").select("store_id");
  const known = await stored.executeTakeFirst();
  if (known) return known.store_id;
  await db
    .insertInto("store")
    .values({ store_id: randomId("store") })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  return (await stored.executeTakeFirstOrThrow()).store_id;
}
