import path from "node:path";
import type { Client } from "@agent-continuity/client/client";
import { projectAt } from "@agent-continuity/client/project";
import { ContinuityError } from "@agent-continuity/core/errors";
import type { SessionView } from "@agent-continuity/core/wire/sessions";
import { findRepository } from "@agent-continuity/workspace/repository";
import { findWorkTree, realPath } from "@agent-continuity/home/work-tree";
import { placeOf } from "../ingest/consent.ts";
import { conversationsOf, expectReturns } from "../ingest/conversations.ts";
import { embeddedBeside } from "../ingest/two-stores.ts";
import { branchState } from "../work/leases.ts";
import { type Sending, type SentWork, sendWork } from "../work/send-work.ts";
import { moveToTeam, type PickedUp, pickUp } from "./pick-up.ts";

/** Its paths are as they were typed. */
export interface HandOffRequest extends Sending {
  sessionId?: string | undefined;
  branch?: string | undefined;
  to?: string | undefined;
  note?: string | undefined;
}

export interface HandedOff {
  session: SessionView;
  /** Why this session, if the user did not name it. */
  reason: string | null;
  sent: SentWork | null;
  /** The team's server, if the task was kept on this machine until now. */
  movedTo?: string;
}

/** A project that is named after a remote or a root commit, and not by hand. */
const REPOSITORY_PROJECT = /\/|^[0-9a-f]{40,64}$/;

/**
 * Records the latest turns and the task's work, then offers the branch and releases its lease. A task that was kept on
 * this machine under a login moves to the team's `server` first.
 */
export async function handOff(server: Client, request: HandOffRequest): Promise<HandedOff> {
  const { cwd, dryRun } = request;
  const resolved = { ...request, include: fromTop(cwd, request.include), exclude: fromTop(cwd, request.exclude) };
  const both = request.include.find((_, index) => resolved.exclude.includes(resolved.include[index] ?? ""));
  if (both !== undefined) throw new ContinuityError("invalid_input", `${both} is given to --include and to --exclude.`);
  const picked = await pickUp(server, cwd, request.sessionId);
  if (conversationsOf(server.home, picked.session.session_id).some(({ progress }) => progress?.screen.hasWithheld))
    request.warn(
      "What was said while capture was paused or uninstalled stays out. `import FILE --include-paused` adds it.",
    );
  if (picked.client !== embeddedBeside(server)) return offer(picked, resolved);

  // Whatever would be refused must be so before the conversation has left this machine.
  if (request.to !== undefined) await server.checkRecipient({ project: picked.session.project, to: request.to });
  const rehearsed = await offer(picked, {
    ...resolved,
    to: undefined,
    dryRun: true,
    warn: dryRun ? request.warn : () => {},
  });
  const handed = dryRun ? rehearsed : await offer(await moveToTeam(server, picked), resolved);
  return { ...handed, movedTo: server.store.address };
}

async function offer({ client, session, reason }: PickedUp, request: HandOffRequest): Promise<HandedOff> {
  const { to, note, cwd, warn } = request;
  const state = await branchState(client, session.session_id, request.branch);
  const { session_id, branch_id } = state;
  const handoff = { session_id, branch: branch_id, to, note };
  await client.handOff({ ...handoff, dry_run: true });

  const isItsRepository = belongsHere(client.home, session, cwd);
  const here = isItsRepository ? findRepository(cwd) : null;
  const sent = here && (await sendWork(client, state, session, here, request));
  if (!isItsRepository) {
    warn(`No work was recorded: this is not a clone of ${session.project}. If it is, use \`config set project\`.`);
  }
  if (request.dryRun) return { session: { ...session, branch_id }, reason, sent };

  const offered = await client.handOff(handoff);
  expectReturns(client.home, session_id);
  return { session: { ...offered, branch_id }, reason, sent };
}

/** Typed paths as git names them. The last part is not resolved, since it may be a link that is itself meant. */
function fromTop(cwd: string, typed: string[]): string[] {
  return typed.map((name) => {
    const absolute = path.resolve(cwd, name);
    const folder = realPath(path.dirname(absolute));
    const file = path.join(folder, path.basename(absolute));
    const tree = [file, folder]
      .map(findWorkTree)
      .find((each) => each && each.commonDir === findWorkTree(cwd)?.commonDir);
    if (tree) return path.relative(tree.root, file);
    throw new ContinuityError("invalid_input", `${name} is not a path in this repository.`);
  });
}

/** One repository's files must not reach the people who may read another's sessions. */
function belongsHere(home: string, { session_id, project }: SessionView, cwd: string): boolean {
  if (!REPOSITORY_PROJECT.test(project)) return true;
  if (findWorkTree(cwd) === null) return false;
  if (projectAt(home, cwd) === project) return true;
  return conversationsOf(home, session_id).some((conversation) => placeOf(conversation.cwd) === placeOf(cwd));
}
