import { createHash } from "node:crypto";
import type { Evidence, Findings } from "./evidence.ts";
import { branchesOf, type EventRow, placeOf } from "./rows.ts";

const sha256 = (text: string) => createHash("sha256").update(text).digest("hex");

export function* checkChains({ events, history }: Evidence): Findings {
  const hashes = new Map(events.map((event) => [placeOf(event), event.hash]));
  for (const own of branchesOf(events)) {
    let previous = startOf(own[0]!, hashes);
    for (const event of own) {
      if (event.position !== previous.position + 1) yield ["gap", `before ${placeOf(event)}`];
      if (sha256(event.salt + event.body) !== event.body_digest) yield ["changed body", placeOf(event)];
      if (hashOf(event, previous.hash) !== event.hash) yield ["broken chain", placeOf(event)];
      previous = event;
    }
  }
  for (const head of history.heads) {
    if (hashes.get(placeOf(head)) !== head.hash) yield ["read but lost", placeOf(head)];
  }
}

function startOf(first: EventRow, hashes: Map<string, string>): { position: number; hash: string | undefined } {
  if (first.type !== "branch.created") return { position: 0, hash: "0".repeat(64) };
  const { parent_branch_id: branch_id, fork_position: position } = JSON.parse(first.body);
  return { position, hash: hashes.get(placeOf({ branch_id, position })) };
}

function hashOf(event: EventRow, previous: string | undefined): string {
  const { store_id, session_id, branch_id, position, epoch, event_id, type, version, run_id, author_id } = event;
  const place = [store_id, session_id, branch_id, position, epoch];
  const fact = [event_id, type, version, run_id, author_id, event.occurred_at.toISOString(), event.body_digest];
  return sha256(JSON.stringify([previous, ...place, ...fact]));
}
