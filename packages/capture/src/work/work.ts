// Carries unpushed commits and uncommitted changes through the store.
import type { Client } from "@agent-continuity/client/client";
import { ContinuityError } from "@agent-continuity/core/errors";
import { sha256Hex } from "@agent-continuity/core/log/chain";
import type { Output } from "@agent-continuity/core/wire/contract";
import { type AppliedWork, type ApplyOptions, applyWork } from "@agent-continuity/workspace/apply-work";
import { captureWork } from "@agent-continuity/workspace/capture-work";
import { findRepository } from "@agent-continuity/workspace/repository";
import { installedPathTest } from "./installed-paths.ts";
import type { BranchRef } from "../live/leases.ts";

export type RecordedWork = Output<"recordWorkspace">;

/** Null outside a repository. An unchanged tree is not sent again. */
export async function recordWork(client: Client, target: BranchRef, cwd: string): Promise<RecordedWork | null> {
  const repository = findRepository(cwd);
  if (repository === null) return null;
  const onBranch = { session_id: target.session_id, branch: target.branch_id };
  const { workspace: last } = await client.getWorkspace(onBranch);
  const { state, content } = await captureWork(repository, client.redactor());
  const isUnchanged = (["tree", "head_commit", "base_commit"] as const).every((key) => last?.[key] === state[key]);
  if (last && isUnchanged && String(last.withheld_files) === String(state.withheld_files)) {
    return { ...last, added: false };
  }
  return client.recordWorkspace({ ...onBranch, ...state, content_base64: content?.toString("base64") });
}

/** Null when the branch has no recorded work. */
export async function bringWork(
  client: Client,
  { session_id, branch_id }: BranchRef,
  cwd: string,
  options: ApplyOptions,
): Promise<(AppliedWork & { withheld_files: string[] }) | null> {
  const repository = findRepository(cwd);
  if (repository === null) {
    throw new ContinuityError("invalid_input", "--apply needs a git repository, and this folder is not in one.", {
      hint: "Run it inside your clone.",
    });
  }
  const { workspace, content_base64 } = await client.getWorkspace({ session_id, branch: branch_id, content: true });
  if (workspace === null) return null;

  const content = content_base64 === null ? null : Buffer.from(content_base64, "base64");
  if ((content && sha256Hex(content)) !== workspace.sha256) {
    throw new ContinuityError("integrity_failure", "The recorded work is missing, or does not match its hash.", {
      hint: "Nothing was changed. Ask its author to run `agent-continuity handoff` again.",
    });
  }
  const mayStay = await installedPathTest({ home: client.home, cwd, env: process.env });
  const applied = await applyWork(repository, { state: workspace, content }, { ...options, mayStay });
  return { ...applied, withheld_files: workspace.withheld_files };
}
