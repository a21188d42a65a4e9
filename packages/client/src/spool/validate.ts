// Loaded only during an outage, when there is no server to refuse bad input.
import { ContinuityError } from "@agent-continuity/core/errors";
import { assertSize, LIMITS } from "@agent-continuity/core/limits";
import { contract } from "@agent-continuity/core/wire/contract";
import type { Write } from "./record.ts";

export function assertDeliverable({ operation, input }: Write): void {
  const [issue] = contract[operation].input.safeParse(input).error?.issues ?? [];
  if (issue) throw new ContinuityError("invalid_input", `${issue.path.join(".") || "The request"}: ${issue.message}.`);
  assertSize("The request", Buffer.byteLength(JSON.stringify(input)), LIMITS.requestBytes);
}
