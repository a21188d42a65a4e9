import type { StopReason } from "@agent-continuity/core/events/fields";

export const STOP_REASONS: Record<StopReason, string> = {
  usage_limit: "Usage limit",
  context_full: "Context full",
  interrupted: "Interrupted",
  error: "Error",
};

export function isLimit(reason: StopReason | null | undefined): boolean {
  return reason === "usage_limit" || reason === "context_full";
}

export function grouped(number: number): string {
  return number.toLocaleString("en");
}

/** Such as "1 event" or "1,200 events". */
export function counted(number: number, noun: string): string {
  return `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** Such as "1.2M". */
export function compact(number: number): string {
  return number.toLocaleString("en", { notation: "compact", maximumFractionDigits: 1 });
}
