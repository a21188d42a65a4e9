import { defineProfile, type Profile, savedClass } from "@agent-continuity/client/sdk";
import * as z from "zod";
import { Body, HUNGER_LEVELS } from "./body.ts";
import { Clock } from "./clock.ts";
import { Generator } from "./generator.ts";
import { Learner } from "./learner.ts";
import { QTable } from "./q-table.ts";
import { PHASES, Recovery } from "./recovery.ts";
import { SensoryHistory } from "./sensory-history.ts";
import { TransitionModel } from "./transition-model.ts";
import { CELLS, DIRECTIONS } from "./world.ts";

const count = z.int().min(0);
const cell = count.lt(CELLS);
const direction = count.lt(DIRECTIONS.length);
const reading = z.object({ cell, direction, hunger: count.lt(HUNGER_LEVELS), scent: count });
const outcome = z.object({ next: cell, reward: z.int(), visits: count });

const learner = savedClass(Learner, {
  fields: {
    name: z.string(),
    generator: z.instanceof(Generator),
    body: z.instanceof(Body),
    clock: z.instanceof(Clock),
    table: z.instanceof(QTable),
    model: z.instanceof(TransitionModel),
    history: z.instanceof(SensoryHistory),
    recovery: z.instanceof(Recovery).nullable(),
  },
  // An offspring knows what its parent learned, but has lived none of its life.
  inheritance: {
    table: "inherit",
    model: "inherit",
    clock: { reset: () => new Clock() },
    history: { reset: () => new SensoryHistory() },
    recovery: { reset: () => null },
    name: { renew: ({ name }) => name },
    generator: { renew: ({ seed }) => new Generator(BigInt(`0x${seed}`)) },
    body: { renew: (_birth, parent) => new Body(parent.body.cell) },
  },
});

const classes = {
  Learner: learner,
  Generator: savedClass(Generator, { fields: { state: z.uint64() } }),
  Clock: savedClass(Clock, { fields: { turn: count } }),
  Body: savedClass(Body, {
    fields: {
      cell,
      resources: z.object({ energy: z.int(), gained: count, spent: count }),
      wear: count,
      skew: direction,
    },
  }),
  QTable: savedClass(QTable, { fields: { values: z.array(z.int()), remainders: z.instanceof(Int8Array) } }),
  TransitionModel: savedClass(TransitionModel, { fields: { outcomes: z.map(count, outcome) } }),
  SensoryHistory: savedClass(SensoryHistory, { fields: { readings: z.array(reading), recorded: count } }),
  Recovery: savedClass(Recovery, { fields: { phase: z.enum(PHASES), adjustmentsLeft: count, trigger: reading } }),
};

export function learnerProfile(sourceHash: string): Profile<Learner> {
  return defineProfile({
    name: "learning-agent",
    version: "1",
    sourceHash,
    root: Learner,
    classes,
    isTerminal: ({ clock, body }) => clock.expired || body.resources.energy <= 0,
  });
}
