// The other process: restores one snapshot from the store, takes some steps, and prints them.
import { connect, loadFromStore } from "@agent-continuity/client/sdk";
import { Generator } from "../agent/generator.ts";
import { profile, takeSteps } from "./candidate.ts";
import type { Assignment, Continuation } from "./continuation.ts";
import { refusalOf } from "./refusal-of.ts";

const assignment = JSON.parse(process.argv[2] ?? "") as Assignment;
const individual = await loadFromStore(connect({ home: assignment.home, local: true }), profile, assignment);
const restored_sha256 = individual.capture().sha256;

if (assignment.sabotage === "drop_remainders") individual.state.table.remainders.fill(0);
if (assignment.sabotage === "reseed_generator") individual.state.generator = new Generator(1n);

const steps = takeSteps(individual, assignment.steps);
const next_turn_refused = await refusalOf(() => individual.turn((learner) => learner.step()));
console.log(JSON.stringify({ restored_sha256, steps, next_turn_refused } satisfies Continuation));
