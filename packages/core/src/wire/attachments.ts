import * as z from "zod";
import { attachmentBodies } from "../events/attachment-bodies.ts";
import { id, name, position, sha256, timestamp } from "../events/fields.ts";
import { onBranch, type OperationSchema } from "./operation.ts";

/** Up to 64 MiB once decoded. The store checks the digits, since a pattern would overflow the stack at that size. */
export const content = z.string().meta({ contentEncoding: "base64" });

export const origin = { session_id: id("sess"), branch_id: id("br"), position, author: z.string(), at: timestamp };
const artifact = attachmentBodies["artifact.added"];
const snapshot = attachmentBodies["snapshot.saved"];

export const artifactView = z.object({ ...origin, ...artifact.shape });
export const snapshotView = z.object({ ...origin, ...snapshot.shape, granted_to: z.array(z.string()) });

export type ArtifactView = z.infer<typeof artifactView>;
export type SnapshotView = z.infer<typeof snapshotView>;

const grant = z.strictObject({ snapshot_id: id("snap"), user: name });

export const attachmentOperations = {
  addArtifact: {
    summary: "Record a file's path, hash and size, and with `content_base64` a copy of it",
    role: "writer",
    input: onBranch.extend({
      ...artifact.omit({ copied: true }).shape,
      artifact_id: id("art").optional(),
      content_base64: content.optional(),
    }),
    output: artifactView,
  },
  listArtifacts: {
    summary: "List a branch's artifacts, inherited ones included",
    role: "reader",
    input: onBranch,
    output: z.object({ artifacts: z.array(artifactView) }),
  },
  getArtifact: {
    summary: "Show an artifact, with its content if that was copied",
    role: "reader",
    input: z.strictObject({ artifact_id: id("art") }),
    output: artifactView.extend({ content_base64: content.nullable() }),
  },
  saveSnapshot: {
    summary: "Save an executor's state: any bytes, unchanged",
    role: "writer",
    input: onBranch.extend({
      ...snapshot.omit({ sha256: true, size: true }).shape,
      snapshot_id: id("snap").optional(),
      content_base64: content,
    }),
    output: snapshotView,
  },
  listSnapshots: {
    summary: "List a branch's snapshots, inherited ones included, without their content",
    role: "reader",
    input: onBranch,
    output: z.object({ snapshots: z.array(snapshotView) }),
  },
  loadSnapshot: {
    summary: "Load a snapshot that the caller saved or was granted, if it has the hash that the caller kept",
    role: "reader",
    input: z.strictObject({ snapshot_id: id("snap"), expect_hash: sha256 }),
    output: snapshotView.extend({ content_base64: content }),
  },
  grantSnapshot: { summary: "Let another user load a snapshot", role: "writer", input: grant, output: snapshotView },
  revokeSnapshot: { summary: "Take a grant back", role: "writer", input: grant, output: snapshotView },
} satisfies Record<string, OperationSchema>;
