import type { Client } from "@agent-continuity/client/client";
import type { SessionView } from "@agent-continuity/core/wire/sessions";
import { findWorkTree } from "@agent-continuity/workspace/work-tree";
import { conversationsOf, expectReturns } from "../ingest/conversations.ts";
import { placeOf } from "../ingest/consent.ts";
import { projectAt } from "@agent-continuity/client/project";
import { branchState } from "../live/leases.ts";
import { pickUp } from "./pick-up.ts";
import { type RecordedWork, recordWork } from "../work/work.ts";

export interface HandOffRequest {
  sessionId?: string | undefined;
  branch?: string | undefined;
  to?: string | undefined;
  note?: string | undefined;
  cwd: string;
  warn: (message: string) => void;
}

export interface HandedOff {
  session: SessionView;
  /** Why this session, if the user did not name it. */
  reason: string | null;
  work: RecordedWork | null;
}

/** A project that is named after a remote or a root commit, and not by hand. */
const REPOSITORY_PROJECT = /\/|^[0-9a-f]{40,64}$/;

/** Records the latest turns and the work in this tree, then offers the branch and releases its lease. */
export async function handOff(client: Client, request: HandOffRequest): Promise<HandedOff> {
  const { to, note, cwd, warn } = request;
  const { session, reason } = await pickUp(client, cwd, request.sessionId);
  const { session_id, branch_id } = await branchState(client, session.session_id, request.branch);

  const isItsRepository = belongsHere(client.home, session, cwd);
  const work = isItsRepository ? await recordWork(client, { session_id, branch_id }, cwd) : null;
  if (!isItsRepository) {
    warn(`No work was recorded: this is not a clone of ${session.project}. If it is, use \`config set project\`.`);
  }
  const offered = await client.handOff({ session_id, branch: branch_id, to, note });
  expectReturns(client.home, session_id);
  return { session: { ...offered, branch_id }, reason, work };
}

/** One repository's files must not reach the people who may read another's sessions. */
function belongsHere(home: string, { session_id, project }: SessionView, cwd: string): boolean {
  if (!REPOSITORY_PROJECT.test(project)) return true;
  if (findWorkTree(cwd) === null) return false;
  if (projectAt(home, cwd) === project) return true;
  return conversationsOf(home, session_id).some((conversation) => placeOf(conversation.cwd) === placeOf(cwd));
}
