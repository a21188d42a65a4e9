import type { Operation } from "@agent-continuity/core/wire/endpoints";
import { identityOperations } from "./access/identity.ts";
import { peopleOperations } from "./access/people.ts";
import { tokenOperations } from "./access/tokens.ts";
import { sealOperations } from "./archive/move.ts";
import { artifactOperations } from "./attachments/artifacts.ts";
import { snapshotOperations } from "./attachments/snapshots.ts";
import { workspaceOperations } from "./attachments/workspace.ts";
import { branchComparisonOperations } from "./branches/comparison.ts";
import { leaseOperations } from "./branches/leases.ts";
import { branchOperations } from "./branches/operations.ts";
import { erasureOperations } from "./erasure/operations.ts";
import type { Handlers } from "./handlers.ts";
import { activityOperations } from "./history/activity.ts";
import { editOperations } from "./history/edits.ts";
import { ingestOperations } from "./ingest/operations.ts";
import { logOperations } from "./log/operations.ts";
import { noteOperations } from "./notes/operations.ts";
import { packetOperations } from "./packets/operations.ts";
import { rebuildOperations } from "./projections/rebuild.ts";
import { retentionOperations } from "./retention/operations.ts";
import { runOperations } from "./runs/operations.ts";
import { searchOperations } from "./search/operations.ts";
import { completionOperations } from "./sessions/complete-id.ts";
import { createOperations } from "./sessions/create.ts";
import { listOperations } from "./sessions/list.ts";
import { sessionOperations } from "./sessions/operations.ts";
import { settingsOperations } from "./settings.ts";
import { timelineOperations } from "./timeline/operations.ts";
import { verifyOperations } from "./verify/operations.ts";
import { workDiffOperations } from "./work/diff.ts";

/** The store's side of the contract. */
export const operations: Handlers<Operation> = {
  ...identityOperations,
  ...createOperations,
  ...listOperations,
  ...completionOperations,
  ...sessionOperations,
  ...runOperations,
  ...ingestOperations,
  ...logOperations,
  ...branchOperations,
  ...leaseOperations,
  ...branchComparisonOperations,
  ...noteOperations,
  ...packetOperations,
  ...searchOperations,
  ...timelineOperations,
  ...activityOperations,
  ...editOperations,
  ...artifactOperations,
  ...snapshotOperations,
  ...workspaceOperations,
  ...workDiffOperations,
  ...verifyOperations,
  ...erasureOperations,
  ...retentionOperations,
  ...sealOperations,
  ...rebuildOperations,
  ...tokenOperations,
  ...peopleOperations,
  ...settingsOperations,
};
