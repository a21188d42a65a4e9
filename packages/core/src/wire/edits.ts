import * as z from "zod";
import { gitObject } from "../events/attachment-bodies.ts";
import { count, id, name, position, timestamp } from "../events/fields.ts";
import { type OperationSchema, sharedOnly } from "./operation.ts";

export const MAX_EDIT_PATHS = 20;
export const MAX_BLOCK_KEYS = 20_000;

/** The tool call that wrote something, and what it was for. */
const source = z.object({
  session_id: id("sess"),
  branch_id: id("br"),
  position,
  title: z.string(),
  user: z.string(),
  agent: z.string().nullable(),
  at: timestamp,
  request: z.string().nullable(),
  request_position: position.nullable(),
});

const seen = z.array(z.string()).describe("What the agent had been shown of the file before the call");

const pastEdit = z.object({
  source,
  path: z.string(),
  is_in_work_tree: z.boolean().describe("Whether `path` is from the top of its work tree, or as the agent gave it"),
  before: z.string().optional().describe("Without it, `after` is the whole file"),
  after: z.string(),
  seen,
});

const pastCommand = z.object({
  source,
  text: z.string().describe("The command, and the scripts that the agent wrote for it"),
  generates: z.boolean().describe("Whether the file is this command's output"),
  seen,
});

const pastVersion = z.object({
  session_id: id("sess"),
  branch_id: id("br"),
  position,
  at: timestamp,
  path: z.string(),
  text: z.string().nullable().describe("Null where the file is as `base_commit` has it"),
  earlier_text: z.string().nullable().describe("In the record before. Null where it was as `earlier_commit` has it"),
  base_commit: gitObject.nullable(),
  earlier_commit: gitObject.nullable(),
  commands: z.array(pastCommand).describe("Those since the record before that may have changed the file"),
});

export type Source = z.infer<typeof source>;
export type PastEdit = z.infer<typeof pastEdit>;
export type PastCommand = z.infer<typeof pastCommand>;
export type PastVersion = z.infer<typeof pastVersion>;

export const editOperations = {
  findEdits: {
    summary: "Find what agents wrote to some files of a project, in edits and in recorded work, for `blame`",
    role: "reader",
    input: z.strictObject({
      project: name,
      shared_only: sharedOnly,
      paths: z.array(z.string().min(1).max(4096)).min(1).max(MAX_EDIT_PATHS),
      /** Hashes of a few lines each, which find text that was written under another name. */
      blocks: z.array(z.int32()).max(MAX_BLOCK_KEYS).default([]),
    }),
    output: z.object({
      edits: z.array(pastEdit),
      versions: z.array(pastVersion),
      is_whole: z.boolean().describe("False if there were so many that the oldest are left out"),
      unindexed_events: count,
    }),
  },
} satisfies Record<string, OperationSchema>;
