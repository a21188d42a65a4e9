import type { RunFact } from "@agent-continuity/core/events/event";
import { asInteger, asRow, asText } from "../transcript/loose-json.ts";

export type Usage = RunFact<"usage.reported">;

interface Figures {
  model?: unknown;
  /** Either the input without what a cache served or took, or else `prompt`, the whole of it. */
  input?: unknown;
  prompt?: unknown;
  output: unknown;
  /** Where `output` leaves it out. */
  reasoning?: unknown;
  cacheRead?: unknown;
  cacheWrite?: unknown;
  cost?: unknown;
}

/** Undefined for a reply that used nothing, as one that failed or that the harness made up. */
export function usageOf({
  model,
  input,
  prompt,
  output,
  reasoning,
  cacheRead,
  cacheWrite,
  cost,
}: Figures): Usage | undefined {
  const [read, written] = [tokens(cacheRead), tokens(cacheWrite)];
  const counts = {
    input_tokens: tokens(input ?? tokens(prompt) - read - written),
    output_tokens: tokens(tokens(output) + tokens(reasoning)),
    cache_read_tokens: read,
    cache_write_tokens: written,
  };
  const cost_usd = typeof cost === "number" && cost > 0 && Number.isFinite(cost) ? cost : undefined;
  if (cost_usd === undefined && Object.values(counts).every((count) => count === 0)) return undefined;
  return { type: "usage.reported", model: asText(model), ...counts, cost_usd };
}

/** For a `usage` object as Anthropic's API gives it. */
export function anthropicUsage(given: unknown, model: unknown): Usage | undefined {
  const usage = asRow(given);
  return usageOf({
    model,
    input: usage.input_tokens,
    output: usage.output_tokens,
    cacheRead: usage.cache_read_input_tokens,
    cacheWrite: usage.cache_creation_input_tokens,
  });
}

function tokens(count: unknown): number {
  return Math.max(asInteger(count) ?? 0, 0);
}
