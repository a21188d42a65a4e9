import type { Flaws } from "@agent-continuity/agents/transcript/row-source";
import { LIMITS } from "@agent-continuity/core/limits";
import { plural } from "@agent-continuity/core/packet/age";

export function notesOn(
  { damaged, damagedLines, clipped, unfinished }: Flaws,
  unknown: Map<string, number>,
  withheld: number,
): string[] {
  const notes: string[] = [];
  if (damaged > 0) {
    const more = damaged > damagedLines.length ? ", …" : "";
    const where = damagedLines.length > 0 ? ` (line ${damagedLines.join(", ")}${more})` : "";
    notes.push(`Skipped ${plural(damaged, "damaged record")}${where}.`);
  }
  if (unknown.size > 0) {
    notes.push(`Not understood: ${Array.from(unknown, ([kind, count]) => `${kind} (${count})`).join(", ")}.`);
  }
  if (clipped > 0) {
    const limit = `${LIMITS.messageBytes / 2 ** 20} MiB`;
    notes.push(`Truncated ${plural(clipped, "item")} over the limit of ${limit}, keeping head, tail, size and hash.`);
  }
  if (withheld > 0) notes.push(`Left out ${plural(withheld, "record")} from when capture was paused or uninstalled.`);
  if (unfinished) notes.push("The last line is unfinished, and waits for the next import.");
  return notes;
}

export const COLLISION_HINT =
  "All were recorded, but some may be there twice: see `log`. Please report it, with the agent's version.";

export function collisionMessage({ file, collisions }: { file: string; collisions: number }): string {
  return `In ${file}, ${plural(collisions, "record")} had the id of an earlier, different one.`;
}
