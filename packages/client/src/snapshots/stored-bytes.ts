// A snapshot's bytes to and from the store. The hash is checked on this side too, since custody is the caller's.
import { ContinuityError } from "@agent-continuity/core/errors";
import { assertSize, LIMITS } from "@agent-continuity/core/limits";
import { sha256Hex } from "@agent-continuity/core/log/chain";
import type { SnapshotView } from "@agent-continuity/core/wire/attachments";
import type { Client } from "../client.ts";

export type SnapshotLabel = Omit<Parameters<Client["saveSnapshot"]>[0], "content_base64">;

/** What the caller keeps in order to load a snapshot. The result of saving is one. */
export interface SnapshotReceipt {
  snapshot_id: string;
  sha256: string;
}

export async function uploadSnapshot(client: Client, label: SnapshotLabel, bytes: Uint8Array): Promise<SnapshotView> {
  assertSize("The snapshot", bytes.length, LIMITS.blobBytes);
  const content_base64 = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("base64");
  const view = await client.saveSnapshot({ ...label, content_base64 });
  assertHash(
    bytes,
    view.sha256,
    `The store recorded ${view.snapshot_id} with another hash than that of the bytes sent.`,
  );
  return view;
}

export async function downloadSnapshot(
  client: Client,
  { snapshot_id, sha256 }: SnapshotReceipt,
): Promise<{ view: SnapshotView; bytes: Uint8Array }> {
  const expect_hash = sha256.toLowerCase();
  const { content_base64, ...view } = await client.loadSnapshot({ snapshot_id, expect_hash });
  const bytes = Buffer.from(content_base64, "base64");
  assertHash(bytes, expect_hash, `The bytes that the store sent for ${snapshot_id} do not have the expected hash.`);
  return { view, bytes };
}

function assertHash(bytes: Uint8Array, sha256: string, problem: string): void {
  if (sha256Hex(bytes) !== sha256) {
    throw new ContinuityError("integrity_failure", problem, { hint: "Run `agent-continuity verify` on the session." });
  }
}
