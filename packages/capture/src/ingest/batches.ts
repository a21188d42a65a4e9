import type { Step } from "@agent-continuity/agents/transcript/format";

const MAX_STEPS = 500;
/** Small enough that one more event of the largest size still fits a request. */
const MAX_LENGTH = 1024 * 1024;

export async function* inBatches(steps: AsyncIterable<Step>): AsyncGenerator<Step[]> {
  let batch: Step[] = [];
  let length = 0;
  for await (const step of steps) {
    batch.push(step);
    length += lengthOf(step);
    if (batch.length < MAX_STEPS && length < MAX_LENGTH) continue;
    yield batch;
    [batch, length] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

/** About how long a value is as JSON, without the cost of writing it. */
function lengthOf(value: unknown): number {
  if (typeof value === "string") return value.length + 2;
  if (typeof value !== "object" || value === null) return 8;
  return Object.entries(value).reduce((sum, [key, member]) => sum + key.length + lengthOf(member), 2);
}
