// The per-user daemon on PGlite.
import { readFileSync } from "node:fs";
import path from "node:path";
import { eventually } from "@agent-continuity/tests/eventually";
import { Product } from "@agent-continuity/tests/product";
import { PGlite } from "@electric-sql/pglite";
import type { Query } from "../checker/rows.ts";
import type { Disk } from "./disk.ts";
import type { Fault, Stack } from "./stack.ts";

const RACING_COMMANDS = 3;

export async function withEmbeddedStack<T>(disk: Disk, use: (stack: Stack) => Promise<T>): Promise<T> {
  const product = new Product();
  const home = path.join(disk.folder, "home");
  product.env.AGENT_CONTINUITY_HOME = home;
  try {
    await revive(product);
    const { socket, log } = await product.json(["daemon", "status"]);
    return await use({
      product,
      addresses: [{ socketPath: socket }],
      tokenFor: async () => undefined,
      commandEnv: {},
      faults: [daemonKilled(product), daemonKilledTwice(product)],
      revive: () => revive(product),
      inspect: (read) => inspect(product, path.join(home, "store"), read),
      log: () => readFileSync(log, "utf8"),
    });
  } finally {
    await product.close();
  }
}

async function revive(product: Product): Promise<void> {
  await eventually(() => product.json(["list", "--limit", "1"]));
}

async function killDaemon(product: Product): Promise<void> {
  await eventually(async () => {
    const { pid } = await product.json(["daemon", "status"]);
    expect(pid).toBeGreaterThan(1);
    process.kill(pid, "SIGKILL");
  });
}

function daemonKilled(product: Product): Fault {
  return {
    name: "daemon killed",
    kills: true,
    async strike() {
      await killDaemon(product);
      await Promise.all(Array.from({ length: RACING_COMMANDS }, () => revive(product)));
    },
  };
}

function daemonKilledTwice(product: Product): Fault {
  return {
    name: "daemon killed, and again as it restarts",
    kills: true,
    async strike(meanwhile) {
      await killDaemon(product);
      await Promise.all([revive(product), meanwhile().then(() => killDaemon(product))]);
      await revive(product);
    },
  };
}

/** Only one process may have the folder open, so the daemon is stopped meanwhile. */
async function inspect<T>(product: Product, folder: string, read: (query: Query) => Promise<T>): Promise<T> {
  await product.json(["daemon", "stop"]);
  const database = await PGlite.create(folder);
  try {
    return await read(async (statement) => (await database.query(statement)).rows);
  } finally {
    await database.close();
  }
}
