import { idFromHex } from "@agent-continuity/core/ids";
import { sha256Hex } from "@agent-continuity/core/log/chain";
import { type Snapshot } from "@agent-continuity/snapshot/document";
import { forkSnapshot } from "@agent-continuity/snapshot/fork";
import { Individual } from "@agent-continuity/snapshot/individual";
import { migrateSnapshot } from "@agent-continuity/snapshot/migrate";
import type { Profile } from "@agent-continuity/snapshot/profile";
import { SnapshotError } from "@agent-continuity/snapshot/refusal";
import type { SnapshotView } from "@agent-continuity/core/wire/attachments";
import type { Client } from "../client.ts";
import { downloadSnapshot, type SnapshotLabel, type SnapshotReceipt, uploadSnapshot } from "./stored-bytes.ts";

/** Where a snapshot goes. With a `snapshot_id` of your own, saving is safe to repeat. */
export type SnapshotPlace = Pick<SnapshotLabel, "session_id" | "branch" | "snapshot_id" | "parent_snapshot_id">;

export function saveToStore(client: Client, place: SnapshotPlace, snapshot: Snapshot): Promise<SnapshotView> {
  const { profile, terminal, bytes } = snapshot;
  const label = { profile: profile.name, profile_version: profile.version, source_hash: profile.source_hash, terminal };
  return uploadSnapshot(client, { ...place, ...label }, bytes);
}

export async function loadFromStore<State extends object>(
  client: Client,
  profile: Profile<State>,
  receipt: SnapshotReceipt,
): Promise<Individual<State>> {
  const { view, bytes } = await downloadSnapshot(client, receipt);
  const individual = Individual.restore(profile, bytes, receipt.sha256);
  if (view.terminal) individual.end();
  return individual;
}

/**
 * Makes a new individual on a new branch, both called `name`, and saves its first snapshot there. The ids derive from
 * the parent and the result, so a fork that was interrupted is finished by calling this again.
 */
export async function forkInStore<State extends object>(
  client: Client,
  profile: Profile<State>,
  parent: SnapshotReceipt,
  name: string,
): Promise<{ individual: Individual<State>; snapshot: SnapshotView }> {
  const { view, bytes } = await downloadSnapshot(client, parent);
  if (view.terminal) throw new SnapshotError("terminal", "header.terminal", "A terminal snapshot cannot be forked");
  const child = forkSnapshot(profile, { bytes, sha256: parent.sha256 }, name);

  const { session_id, snapshot_id: parentId } = view;
  const idFor = (prefix: "br" | "snap"): string =>
    idFromHex(prefix, sha256Hex(`${prefix}:${parentId}:${child.sha256}`));
  const branch = idFor("br");
  await client.createBranch({ session_id, branch_id: branch, name, snapshot_id: parentId, switch: false });
  const place = { session_id, branch, snapshot_id: idFor("snap"), parent_snapshot_id: parentId };
  const snapshot = await saveToStore(client, place, child);
  return { individual: Individual.restore(profile, child.bytes, child.sha256), snapshot };
}

/** Migrates a stored snapshot and saves the result as its child, on its branch. The original stays as it is. */
export async function migrateInStore<State extends object>(
  client: Client,
  profile: Profile<State>,
  old: SnapshotReceipt,
): Promise<SnapshotView> {
  const { view, bytes } = await downloadSnapshot(client, old);
  const migrated = migrateSnapshot(profile, bytes, old.sha256);
  const terminal = migrated.terminal || view.terminal;
  // The log gives a terminal snapshot no children. The new bytes name their origin all the same.
  const parent_snapshot_id = view.terminal ? undefined : view.snapshot_id;
  const place = { session_id: view.session_id, branch: view.branch_id, parent_snapshot_id };
  return saveToStore(client, place, { ...migrated, terminal });
}
