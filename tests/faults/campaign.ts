// One run of the harness: clients write while faults strike, and then the evidence is gathered.
import { setTimeout as sleep } from "node:timers/promises";
import { eventually } from "@agent-continuity/tests/eventually";
import type { Evidence } from "./checker/evidence.ts";
import { laggingBranches, readEvents, readProjections } from "./checker/rows.ts";
import { demand } from "./clients/http.ts";
import { startWriters, type Writers } from "./clients/writers.ts";
import { Dice } from "./dice.ts";
import { History } from "./history.ts";
import { Disk } from "./stacks/disk.ts";
import type { Fault, Stack } from "./stacks/stack.ts";

export interface Plan {
  seed: string;
  withStack: <T>(disk: Disk, use: (stack: Stack) => Promise<T>) => Promise<T>;
  /** Whether the disk fills up too, where that can be arranged. */
  fullDisk: boolean;
  /** In a round, each fault strikes once. */
  rounds: number;
  /** How many messages at least are to be acknowledged, spread over the faults. */
  messages: number;
  /** Writing goes on until this holds too. */
  until?: (history: History) => boolean;
  onProgress?: (fault: Fault, history: History) => void;
}

export interface Campaign extends Evidence {
  history: History;
  struck: Fault[];
  /** What the product's own `verify` says. */
  verdict: { valid: boolean; events: number };
  log: string;
}

/** Only ends a wait that would never end. */
const LIMIT_MS = 600_000;

export async function runCampaign(plan: Plan): Promise<Campaign> {
  const disk = new Disk({ small: plan.fullDisk });
  try {
    return await plan.withStack(disk, async (stack) => {
      const [dice, history] = [new Dice(plan.seed), new History()];
      const token = await stack.tokenFor("auditor");
      const writers = await startWriters(stack, dice, history);
      const faults = disk.canFill ? [...stack.faults, diskFilled(disk, stack, writers, history)] : stack.faults;
      const struck = Array.from({ length: plan.rounds }, () => dice.shuffle(faults)).flat();
      await strikeAll(struck, plan, writers, history).finally(() => writers.stop());
      await writers.drainSpool();
      return { history, struck, log: stack.log(), ...(await gatherEvidence(stack, token)) };
    });
  } finally {
    disk.remove();
  }
}

/** Each fault strikes in the middle of a burst of writes, which also shows that the stack got over the one before. */
async function strikeAll(faults: Fault[], plan: Plan, writers: Writers, history: History): Promise<void> {
  const dice = new Dice(plan.seed).for("pauses");
  const share = plan.messages / faults.length;
  for (const [index, fault] of faults.entries()) {
    const owed = Math.max(share / 2, share * (index + 1) - history.counts.acknowledged);
    writers.allow(owed + share / 2);
    await grows(() => history.counts.acknowledged, owed);
    await fault.strike(() => sleep(dice.between(0, 1500)));
    plan.onProgress?.(fault, history);
  }
  writers.allow(Infinity);
  await grows(() => history.counts.acknowledged, share / 2);
  await eventually(() => expect(plan.until?.(history) ?? true).toBe(true));
}

function grows(count: () => number, by: number): Promise<void> {
  const goal = count() + by;
  return eventually(() => expect(count()).toBeGreaterThanOrEqual(goal), LIMIT_MS);
}

function diskFilled(disk: Disk, stack: Stack, writers: Writers, history: History): Fault {
  return {
    name: "disk full",
    kills: false,
    async strike(meanwhile) {
      writers.allow(Infinity);
      await disk.fill();
      await grows(() => history.counts.outages, 30);
      await meanwhile();
      disk.makeRoom();
      await stack.revive();
    },
  };
}

async function gatherEvidence(stack: Stack, token: string | undefined) {
  const call = async (path: string, body?: object) => {
    await stack.revive();
    return demand(stack.addresses[0]!, { path, body, token });
  };
  const stored = await eventually(async () => {
    await eventually(async () => expect(await call("/metrics")).toMatch(/_lag_events 0$/m), LIMIT_MS);
    return stack.inspect(async (query) => {
      expect(await laggingBranches(query)).toEqual([]);
      return { events: await readEvents(query), projections: await readProjections(query) };
    });
  }, LIMIT_MS);
  const verdict = await call("/v1/verify");
  expect(await call("/v1/admin/rebuild", {})).toMatchObject({ failed: [] });
  return { ...stored, verdict, replayed: await stack.inspect(readProjections) };
}
