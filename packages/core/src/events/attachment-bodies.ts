// Events that describe content kept beside the log. A blob is named by the event's `sha256`.
import * as z from "zod";
import { count, id, name, sha256 } from "./fields.ts";

export const gitObject = z.string().regex(/^[0-9a-f]{40}(?:[0-9a-f]{24})?$/);

/** A record would drop this one key in silence. */
const metadata = z.preprocess(
  (given: Record<string, string>, context) => {
    if (Object.hasOwn(Object(given), "__proto__")) context.addIssue("may not have the key __proto__");
    return given;
  },
  z.record(z.string(), z.string()),
);

export const fileChange = z.strictObject({
  path: z.string(),
  kind: z.enum(["added", "modified", "deleted", "renamed"]),
  /** The name that a renamed file had. */
  from: z.string().optional(),
});

const leftOut = z.strictObject({
  path: z.string(),
  kind: z.enum(["secret", "erased", "excluded", "submodule", "repository", "lfs_content"]),
});

/** Paths are from the top of the work tree. Work that the first release recorded has none of the optional fields. */
export const workspaceState = z.strictObject({
  /** The newest commit that the remote has; null when it has none of this history. */
  base_commit: gitObject.nullable(),
  head_commit: gitObject.nullable(),
  /** The tree with the uncommitted changes in it. */
  tree: gitObject,
  git_branch: z.string().nullable(),
  unpushed_commits: count,
  /** What differs from the base commit. */
  changed_files: z.array(z.string()),
  /** When each of those was last written, in epoch milliseconds; 0 for one that is gone. */
  modified_ms: z.array(count).optional(),
  /** Files left out, such as those that hold a secret. */
  withheld_files: z.array(z.string()),
  /** The same files, each with its reason. */
  left_out: z.array(leftOut).optional(),
  /** Files that a handoff took in by name, though git ignores them or they are credentials. */
  included_files: z.array(z.string()).optional(),
  /** Files and folders that its author has told `handoff` to leave out. */
  excluded_paths: z.array(z.string()).optional(),
  /** What differs from the last commit. */
  uncommitted_files: z.array(z.string()).optional(),
  /** The tree of what was staged, if anything was. */
  staged_tree: gitObject.optional(),
  /** The author's own last commit, where `head_commit` is a copy with something left out. */
  original_head: gitObject.optional(),
  /** The commit that the task began on. */
  start_commit: gitObject.optional(),
  /** What the task has changed since then, pushed commits included. */
  changes: z.array(fileChange).optional(),
  /** Tells work trees apart, on any machine. */
  work_tree_id: z.string().max(64).optional(),
  /** Where it was, on its own machine, and the task's folder within that. */
  work_tree: z.string().optional(),
  folder: z.string().optional(),
  /** The event of the recorded work that it grew from; null if it grew from none. */
  parent: id("evt").nullable().optional(),
  /** Why the tree could not be recorded. The other fields then repeat the last work that was. */
  unrecorded: z.string().optional(),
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
  "workspace.captured": workspaceState.extend({
    /** Null when there is nothing to carry: no unpushed commit and no change. */
    sha256: sha256.nullable(),
    /** The bytes that it added to the store. */
    size: count,
    /** Its blob lists git objects, each a blob of its own. Otherwise its blob is the whole pack. */
    itemised: z.literal(true).optional(),
    /** It did not grow from the branch's latest work, and so did not take its place. */
    stale: z.literal(true).optional(),
  }),
};

export type WorkspaceState = z.infer<typeof workspaceState>;
export type FileChange = z.infer<typeof fileChange>;
export type LeftOut = z.infer<typeof leftOut>;
