import * as z from "zod";
import { fileChange, gitObject } from "../events/attachment-bodies.ts";
import { count, position } from "../events/fields.ts";
import { onBranch, type OperationSchema } from "./operation.ts";

export const fileDiff = z.object({
  ...fileChange.shape,
  added: count,
  removed: count,
  /** The hunks of a unified diff, from the first `@@`. Null if the content is the same, or `caveat` says why. */
  patch: z.string().nullable(),
  caveat: z
    .enum([
      "binary",
      "too_large",
      /** The answer was full. Ask for this file by its `path`. */
      "not_loaded",
      /** The store lacks the content, as it does a deleted file's. */
      "not_stored",
      /** The patch is the whole file as it is now, with no line marked. */
      "no_earlier_version",
      /** It was sent with `handoff --include`, and so may be a credential. */
      "included",
    ])
    .optional(),
});

export const workCommit = z.object({
  id: gitObject,
  author: z.string(),
  at: z.string().nullable(),
  message: z.string(),
  is_merge: z.boolean(),
});

export type FileDiff = z.infer<typeof fileDiff>;
export type WorkCommit = z.infer<typeof workCommit>;

export const workDiffOperations = {
  diffWorkspace: {
    summary: "Show the commits of recorded work, and the diff of each file: in the whole work, or in one `commit`",
    role: "reader",
    input: onBranch.extend({ at: position, commit: gitObject.optional(), path: z.string().max(4096).optional() }),
    output: z.object({
      /** The newest first. */
      commits: z.array(workCommit),
      files: z.array(fileDiff),
      /** False if a commit changes files that the store cannot list. */
      is_whole: z.boolean(),
    }),
  },
} satisfies Record<string, OperationSchema>;
