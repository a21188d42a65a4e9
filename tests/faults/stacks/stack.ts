import type { Product, RunOptions } from "@agent-continuity/tests/product";
import type { Query } from "../checker/rows.ts";
import type { Address } from "../clients/http.ts";

export interface Fault {
  name: string;
  /** Whether it ends a process with SIGKILL. */
  kills: boolean;
  /** Does the damage, awaits `meanwhile`, and then does what an operator or a supervisor would. */
  strike(meanwhile: () => Promise<void>): Promise<void>;
}

/** A running deployment, all of whose processes and files are the harness's own. */
export interface Stack {
  product: Product;
  addresses: Address[];
  faults: Fault[];
  /** An admin's, where the deployment has tokens. */
  tokenFor(user: string): Promise<string | undefined>;
  /** The environment in which the command line uses this deployment. */
  commandEnv: RunOptions["env"];
  /** Starts whatever a full disk has brought down. */
  revive(): Promise<void>;
  /** Reads the database directly, past the product. */
  inspect<T>(read: (query: Query) => Promise<T>): Promise<T>;
  /** The errors that its processes have logged. */
  log(): string;
}
