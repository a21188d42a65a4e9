import { name as nameSchema } from "@agent-continuity/core/events/fields";
import { sha256Hex } from "@agent-continuity/core/log/chain";
import { captureState, restoreState } from "./codec.ts";
import { type Snapshot } from "./document.ts";
import { classOf } from "./field-check.ts";
import type { Profile } from "./profile.ts";
import { SnapshotError } from "./refusal.ts";
import type { Birth } from "./saved-class.ts";

/** The first snapshot of a new individual, made from its parent's under the profile's inheritance contract. */
export function forkSnapshot<State extends object>(
  profile: Profile<State>,
  parent: { bytes: Uint8Array; sha256: string },
  name: string,
): Snapshot {
  if (!nameSchema.safeParse(name).success) {
    throw new SnapshotError("invalid_field", "header.lineage.name", "Expected a name of 1 to 200 printable characters");
  }
  const { state, standing, objects } = restoreState(profile, parent.bytes, parent.sha256);
  if (standing.terminal) throw new SnapshotError("terminal", "header.terminal", "A terminal snapshot cannot be forked");
  if (!profile.root.inheritance) {
    throw new SnapshotError("invalid_profile", profile.root.name, "Forking needs an inheritance contract for the root");
  }

  const parent_sha256 = parent.sha256.toLowerCase();
  const birth = { name, seed: sha256Hex(`${parent_sha256}:${name}`) };
  // Every new value is made before any is set, so that each rule sees the parent whole.
  const changes = objects.map((object) => [object, newFields(profile, object, birth)] as const);
  for (const [object, fields] of changes) Object.assign(object, fields);

  const lineage = { name, generation: (standing.lineage?.generation ?? 0) + 1, parent_sha256 };
  return captureState(profile, state, { terminal: false, lineage, origin: null });
}

function newFields(profile: Profile<object>, object: object, birth: Birth): Record<string, unknown> {
  const fields: Record<string, unknown> = {};
  for (const [field, rule] of classOf(profile, object)?.inheritance ?? []) {
    if (rule !== "inherit") fields[field] = "reset" in rule ? rule.reset() : rule.renew(birth, object);
  }
  return fields;
}
