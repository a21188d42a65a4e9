import * as z from "zod";
import { attachmentBodies, workspaceState } from "../events/attachment-bodies.ts";
import { id, name, position, sha256, timestamp } from "../events/fields.ts";
import { inSession, onBranch, type OperationSchema, stamp } from "./operation.ts";

/** Up to 64 MiB once decoded. The store checks the digits, since a pattern would overflow the stack at that size. */
const content = z.string().meta({ contentEncoding: "base64" });

const origin = { session_id: id("sess"), branch_id: id("br"), position, author: z.string(), at: timestamp };
const artifact = attachmentBodies["artifact.added"];
const snapshot = attachmentBodies["snapshot.saved"];

export const artifactView = z.object({ ...origin, ...artifact.shape });
export const snapshotView = z.object({ ...origin, ...snapshot.shape, granted_to: z.array(z.string()) });
export const workspaceView = z.object({ ...origin, ...attachmentBodies["workspace.captured"].shape });

export type ArtifactView = z.infer<typeof artifactView>;
export type SnapshotView = z.infer<typeof snapshotView>;
export type WorkspaceView = z.infer<typeof workspaceView>;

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
  recordWorkspace: {
    summary: "Record unpushed and uncommitted work. The same commits and tree as last time store nothing",
    role: "writer",
    input: onBranch.extend({ ...stamp, ...workspaceState.shape, content_base64: content.optional() }),
    output: workspaceView.extend({ added: z.boolean() }),
  },
  getWorkspace: {
    summary: "Show the latest work recorded in a branch's history, and with `content` its bytes",
    role: "reader",
    input: inSession.extend({ branch: name.optional(), content: z.boolean().default(false) }),
    output: z.object({ workspace: workspaceView.nullable(), content_base64: content.nullable() }),
  },
} satisfies Record<string, OperationSchema>;
