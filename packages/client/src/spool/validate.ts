// Loaded only during an outage, when there is no server to refuse bad input.
import { assertSize, LIMITS } from "@agent-continuity/core/limits";
import { contract } from "@agent-continuity/core/wire/contract";
import { validated } from "@agent-continuity/core/wire/validate";
import type { Write } from "./record.ts";

export function assertDeliverable({ operation, input }: Write): void {
  validated(contract[operation].input, input);
  assertSize("The request", Buffer.byteLength(JSON.stringify(input)), LIMITS.requestBytes);
}
