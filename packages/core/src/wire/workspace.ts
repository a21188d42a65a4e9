import * as z from "zod";
import { attachmentBodies, gitObject, workspaceState } from "../events/attachment-bodies.ts";
import { id, position } from "../events/fields.ts";
import { content, origin } from "./attachments.ts";
import { inSession, onBranch, type OperationSchema, stamp } from "./operation.ts";

export const workspaceView = z.object({
  ...origin,
  event_id: id("evt"),
  ...attachmentBodies["workspace.captured"].shape,
});

/** What the work's files and folders were before it, for diffs alone. `trees` has the tree of each commit that it builds on. */
const earlierVersions = z.strictObject({ objects: z.array(gitObject), trees: z.record(gitObject, gitObject) });

export type WorkspaceView = z.infer<typeof workspaceView>;
export type EarlierVersions = z.infer<typeof earlierVersions>;

export const workspaceOperations = {
  recordWorkspace: {
    summary:
      "Record unpushed and uncommitted work. The same work as last time stores nothing, and work whose `parent` is " +
      "not the latest is kept as `stale`",
    role: "writer",
    input: onBranch.extend({
      ...stamp,
      ...workspaceState.shape,
      content_base64: content.optional(),
      /** Every object of the work. With these, the pack need hold only those that the record `reuses` lacks. */
      objects: z.array(gitObject).optional(),
      earlier: earlierVersions.optional(),
      reuses: id("evt").optional(),
      /** Take the place of the latest work, whatever this grew from. */
      replace: z.boolean().default(false),
    }),
    output: workspaceView.extend({ added: z.boolean() }),
  },
  getWorkspace: {
    summary:
      "Show the latest work in a branch's history, or that `at` a position. With `content` it gives the pack, " +
      "which `sha256` and `size` then describe",
    role: "reader",
    input: onBranch.extend({
      at: position.optional(),
      content: z.boolean().default(false),
      objects: z.boolean().default(false),
    }),
    output: z.object({
      workspace: workspaceView.nullable(),
      content_base64: content.nullable(),
      /** With `objects`: those that new work may reuse, and whether it must first be checked for erased text. */
      objects: z.array(gitObject).optional(),
      has_erasures: z.boolean().optional(),
    }),
  },
  listWorkspaces: {
    summary: "List the latest records of work in a branch's history, oldest first. Large ones shorten the list",
    role: "reader",
    input: onBranch.extend({ limit: z.number().int().min(1).max(1000).default(50) }),
    output: z.object({ workspaces: z.array(workspaceView) }),
  },
  screenWorkspace: {
    summary: "Say which objects of a pack, and which paths, hold text that was erased from the session",
    role: "writer",
    input: inSession.extend({ content_base64: content, paths: z.array(z.string()) }),
    output: z.object({ objects: z.array(gitObject), paths: z.array(z.string()) }),
  },
} satisfies Record<string, OperationSchema>;
