import type * as z from "zod";
import { activityOperations } from "./activity.ts";
import { adminOperations } from "./admin.ts";
import { attachmentOperations } from "./attachments.ts";
import { branchComparisonOperations } from "./branch-comparison.ts";
import { branchOperations } from "./branches.ts";
import { editOperations } from "./edits.ts";
import type { Operation } from "./endpoints.ts";
import { ingestOperations } from "./ingest.ts";
import { maintenanceOperations } from "./maintenance.ts";
import { noteOperations } from "./notes.ts";
import type { OperationSchema } from "./operation.ts";
import { packetOperations } from "./packets.ts";
import { runOperations } from "./runs.ts";
import { searchOperations } from "./search.ts";
import { sessionOperations } from "./sessions.ts";
import { timelineOperations } from "./timeline.ts";
import { workDiffOperations } from "./work-diff.ts";
import { workspaceOperations } from "./workspace.ts";

/** Every JSON operation of the API. Routes, the OpenAPI document and the SDK's types are all made from this. */
export const contract = {
  ...sessionOperations,
  ...runOperations,
  ...ingestOperations,
  ...branchOperations,
  ...branchComparisonOperations,
  ...noteOperations,
  ...packetOperations,
  ...searchOperations,
  ...timelineOperations,
  ...activityOperations,
  ...editOperations,
  ...attachmentOperations,
  ...workspaceOperations,
  ...workDiffOperations,
  ...maintenanceOperations,
  ...adminOperations,
} satisfies Record<Operation, OperationSchema>;

/** What a client sends. */
export type Input<O extends Operation> = z.input<(typeof contract)[O]["input"]>;
/** What the store gets: the input, validated and with its defaults. */
export type Request<O extends Operation> = z.output<(typeof contract)[O]["input"]>;
export type Output<O extends Operation> = z.output<(typeof contract)[O]["output"]>;
