// The agent that sits the exam, and how its steps are observed.
import { readdirSync } from "node:fs";
import { fingerprintSource, Individual, type Profile } from "@agent-continuity/client/sdk";
import { Learner } from "../agent/learner.ts";
import { learnerProfile } from "../agent/profile.ts";

const SEED = 20_260_101n;
/** The exam runs as a bundle in dist/. */
const SOURCE = new URL("../src/agent/", import.meta.url);

const sourceFiles = readdirSync(SOURCE).filter((name) => name.endsWith(".ts") && !name.endsWith(".test.ts"));

export const profile: Profile<Learner> = learnerProfile(
  fingerprintSource(sourceFiles.map((name) => new URL(name, SOURCE))),
);

export interface ExamStep {
  turn: number;
  action: string;
  reward: number;
  body: { cell: number; wear: number; skew: number };
  resources: { energy: number; gained: number; spent: number };
  /** The sum of the Q-values. */
  learned: number;
  state_sha256: string;
}

export function newCandidate(): Individual<Learner> {
  return new Individual(profile, new Learner("founder", SEED));
}

export function takeStep(individual: Individual<Learner>): ExamStep {
  const { action, reward } = individual.turn((learner) => learner.step());
  const { clock, body, table } = individual.state;
  return {
    turn: clock.turn,
    action,
    reward,
    body: { cell: body.cell, wear: body.wear, skew: body.skew },
    resources: { ...body.resources },
    learned: table.total(),
    state_sha256: individual.capture().sha256,
  };
}

export function takeSteps(individual: Individual<Learner>, count: number): ExamStep[] {
  return Array.from({ length: count }, () => takeStep(individual));
}
