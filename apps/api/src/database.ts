import { ContinuityError, isContinuityError } from "@agent-continuity/core/errors";
import { openPostgres } from "@agent-continuity/store/engines/postgres";
import { openStore, type Store, type StoreOptions } from "@agent-continuity/store/store";
import { sql } from "kysely";

export interface OpenDatabase {
  store: Store;
  ping: () => Promise<unknown>;
  close(): Promise<void>;
}

export interface DatabaseOptions extends StoreOptions {
  /** Told when the database first answers. A migration may still follow. */
  onReached?: () => void;
}

/** Opens and migrates the store that DATABASE_URL names. */
export async function openDatabase(
  url: string,
  { onReached, ...options }: DatabaseOptions = {},
): Promise<OpenDatabase> {
  // A connection of its own, so that a busy pool does not pass for a lost database.
  const probe = openPostgres(url, { maxConnections: 1 });
  const ping = () => sql`select 1`.execute(probe.db);
  try {
    await ping();
    onReached?.();
    const store = await openStore(openPostgres(url), options);
    return { store, ping, close: () => probe.close().then(() => store.close()) };
  } catch (error) {
    throw isContinuityError(error) ? error : cannotOpen(error as NodeJS.ErrnoException);
  }
}

function cannotOpen(error: NodeJS.ErrnoException): ContinuityError {
  // Where a host has several addresses, the failure to reach any has a code and no message.
  return new ContinuityError(
    "unreachable",
    `The database in DATABASE_URL cannot be opened: ${error.message || error.code}.`,
    {
      hint: "Check that Postgres is running, and the URL's host, user, password and database.",
    },
  );
}

/** Connection failures, lack of resources, shutdowns, I/O errors, and a primary that has become read-only. */
const OUTAGE_SQLSTATE = /^(?:08...|53...|57P..|58030|25006|3D000|28P01)$/;
const OUTAGE_SYSTEM_CODE = /^E(?:CONN\w+|PIPE|TIMEDOUT|HOSTUNREACH|NETUNREACH|NOTFOUND|AI_AGAIN)$/;
/** `pg` gives these no code. */
const OUTAGE_MESSAGE =
  /^(?:Connection terminated|timeout exceeded when trying to connect|Client (?:has encountered|was closed))/;

/** Whether the same request may well succeed later. */
export function isDatabaseOutage(error: unknown): boolean {
  const { code = "", message, syscall } = error as NodeJS.ErrnoException;
  return (
    syscall === "connect" || OUTAGE_SQLSTATE.test(code) || OUTAGE_SYSTEM_CODE.test(code) || OUTAGE_MESSAGE.test(message)
  );
}
