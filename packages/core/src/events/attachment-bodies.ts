// Events that describe content kept beside the log. A blob is named by the event's `sha256`.
import * as z from "zod";
import { count, id, name, sha256 } from "./fields.ts";

const gitObject = z.string().regex(/^[0-9a-f]{40}(?:[0-9a-f]{24})?$/);

/** A record would drop this one key in silence. */
const metadata = z.preprocess(
  (given: Record<string, string>, context) => {
    if (Object.hasOwn(Object(given), "__proto__")) context.addIssue("may not have the key __proto__");
    return given;
  },
  z.record(z.string(), z.string()),
);

export const workspaceState = z.strictObject({
  /** The newest commit that the remote has; null when it has none of this history. */
  base_commit: gitObject.nullable(),
  head_commit: gitObject.nullable(),
  /** The tree with the uncommitted changes in it. */
  tree: gitObject,
  git_branch: z.string().nullable(),
  unpushed_commits: count,
  changed_files: z.array(z.string()),
  /** Files left out, such as those that hold a secret. */
  withheld_files: z.array(z.string()),
});

export const attachmentBodies = {
  "artifact.added": z.strictObject({
    artifact_id: id("art"),
    kind: name,
    path: z.string().min(1).max(4096),
    sha256,
    size: count,
    meta: metadata.default({}),
    copied: z.boolean(),
  }),
  "snapshot.saved": z.strictObject({
    snapshot_id: id("snap"),
    sha256,
    size: count,
    profile: name,
    profile_version: name,
    source_hash: name.optional(),
    parent_snapshot_id: id("snap").optional(),
    terminal: z.boolean().default(false),
  }),
  "snapshot.granted": z.strictObject({ snapshot_id: id("snap"), user: name }),
  "snapshot.revoked": z.strictObject({ snapshot_id: id("snap"), user: name }),
  /** `sha256` is null when there is nothing to carry: no unpushed commit and no change. */
  "workspace.captured": workspaceState.extend({ sha256: sha256.nullable(), size: count }),
};

export type WorkspaceState = z.infer<typeof workspaceState>;
