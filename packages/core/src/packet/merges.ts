import type { Checkpoint } from "../checkpoint/checkpoint.ts";
import type { Item } from "../checkpoint/item.ts";
import type { ItemView } from "../wire/checkpoint-view.ts";
import type { Contents } from "./entries.ts";

/** The latest merge first. Their findings take turns, so that one branch cannot crowd out the others. */
export function mergesOf(
  checkpoint: Checkpoint,
  view: (item: Item) => ItemView,
): Pick<Contents, "merges" | "merged_findings"> {
  const merges = checkpoint.merges.flatMap(({ brought, ...merge }) => (brought ? { ...merge, ...brought } : []));
  const findings = merges.toReversed().flatMap(({ name, findings: own, position }) =>
    own.map((finding, rank) => ({
      rank,
      entry: { item: { branch: name, ...finding }, place: position + rank / (rank + 1) },
    })),
  );
  return {
    merges: merges.toReversed().map((merge) => ({
      item: { ...view(merge), branch: merge.name, author: merge.author },
      place: merge.position,
    })),
    merged_findings: findings.toSorted((one, other) => one.rank - other.rank).map(({ entry }) => entry),
  };
}
