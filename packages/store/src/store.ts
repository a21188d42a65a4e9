import type { Redactor } from "@agent-continuity/core/redaction/redactor";
import type { StoreSettings } from "@agent-continuity/core/settings";
import type { TokenCaller } from "./access/authenticate.ts";
import type { BriefCache } from "./brief-cache.ts";
import type { Engine, Scheduling } from "./engine.ts";
import type { Append } from "./log/append.ts";
import type { AppendQueue } from "./log/append-queue.ts";
import type { SessionCache } from "./log/session-cache.ts";
import type { Db } from "./schema.ts";

export interface BranchRef {
  session_id: string;
  branch_id: string;
}

export interface Policy {
  settings: StoreSettings;
  redactor: Redactor;
}

/** One process's handle on a store. All that it holds besides the database can be lost at any time. */
export interface Store {
  id: string;
  db: Db;
  scheduling: Scheduling;
  policy: BriefCache<Policy>;
  callers: BriefCache<TokenCaller>;
  sessions: SessionCache;
  appends: AppendQueue<Append>;
  onAppend(branch: BranchRef): void;
  purge: Engine["purge"];
  close(): Promise<void>;
}
