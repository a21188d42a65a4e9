import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { createRedactor, type Redactor } from "@agent-continuity/core/redaction/redactor";
import type { StoreSettings } from "@agent-continuity/core/settings";
import { writeDurably } from "@agent-continuity/home/durable-write";
import { fingerprint } from "@agent-continuity/home/fingerprint";
import { privateFolder } from "@agent-continuity/home/paths";
import type { Destination } from "./spool/record.ts";
import type { Target } from "./target.ts";
import type { Call } from "./transport/call.ts";

interface Profile {
  store_id: string;
  user: string;
  redaction: StoreSettings["redaction"];
  fetched_at: number;
}

const FOLDER = "stores";
const FRESH_MS = 10_000;

/** What a store last said about itself. It is kept in the home folder, so that its redaction settings hold offline. */
export class StoreProfile {
  readonly #home: string;
  readonly #target: Target;
  readonly #fileName: string;
  #known: Profile | undefined;
  #redactor: Redactor | undefined;

  constructor(home: string, target: Target) {
    this.#home = home;
    this.#target = target;
    this.#fileName = `${fingerprint(JSON.stringify(target))}.json`;
    this.#known = this.#read(this.#fileName);
  }

  /** The store and the user that a record written now is meant for. A local store is the same one even after a restore. */
  get destination(): Destination {
    const target = this.#target;
    const { address } = target;
    if (target.kind === "remote") return { address, store_id: this.#known?.store_id, user: this.#known?.user };
    return target.databaseUrl ? { address, parameters: choosingParameters(target.databaseUrl) } : { address };
  }

  get redactor(): Redactor {
    return (this.#redactor ??= createRedactor(this.#known?.redaction ?? { patterns: this.#everyKnownPattern() }));
  }

  async refreshIfStale(call: Call, freshMs: number = FRESH_MS): Promise<void> {
    if (Math.abs(Date.now() - (this.#known?.fetched_at ?? 0)) > freshMs) await this.refresh(call);
  }

  /** Checks this copy against the settings in an answer that has them anyway. */
  async confirm(redaction: Profile["redaction"], call: Call): Promise<void> {
    if (JSON.stringify(redaction) !== JSON.stringify(this.#known?.redaction)) await this.refresh(call);
  }

  async refresh(call: Call): Promise<void> {
    // One after the other, so that a server that asks us to wait is not sent the second anyway.
    const { store_id, user } = await call("whoami", {});
    const { redaction } = await call("getSettings", {});
    this.#known = { store_id, user, redaction, fetched_at: Date.now() };
    this.#redactor = undefined;
    try {
      writeDurably(path.join(privateFolder(this.#home, FOLDER), this.#fileName), JSON.stringify(this.#known));
    } catch {
      // Only a cache: a read-only home must not stop a write that the store can take.
    }
  }

  /** For a store that has never answered, removing too much is the safer guess. */
  #everyKnownPattern(): string[] {
    try {
      const names = readdirSync(path.join(this.#home, FOLDER));
      return [...new Set(names.flatMap((name) => this.#read(name)?.redaction.patterns ?? []))];
    } catch {
      return [];
    }
  }

  #read(name: string): Profile | undefined {
    try {
      const profile = JSON.parse(readFileSync(path.join(this.#home, FOLDER, name), "utf8")) as Profile;
      return Array.isArray(profile.redaction.patterns) ? profile : undefined;
    } catch {
      return undefined;
    }
  }
}

/** A database's address has no query, since a password may stand there. */
function choosingParameters(databaseUrl: string): string {
  const query = new URLSearchParams(databaseUrl.split("?")[1]);
  return ["host", "port", "options"].flatMap((name) => query.getAll(name)).join(" ");
}
