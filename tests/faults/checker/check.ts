import { checkChains } from "./chains.ts";
import type { Evidence } from "./evidence.ts";
import { checkLeases } from "./leases.ts";
import { checkProjections } from "./projections.ts";
import { checkWrites } from "./writes.ts";

/** Every broken promise, as `kind: detail`. */
export function check(evidence: Evidence): string[] {
  return [checkWrites, checkChains, checkLeases, checkProjections]
    .flatMap((checker) => [...checker(evidence)])
    .map(([kind, detail]) => `${kind}: ${detail}`);
}
