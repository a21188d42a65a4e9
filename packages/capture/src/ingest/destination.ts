// The session that a conversation's first records go to.
import { existsSync } from "node:fs";
import type { Conversation as Heading } from "@agent-continuity/agents/transcript/format";
import type { Client } from "@agent-continuity/client/client";
import { projectAt } from "@agent-continuity/client/project";
import { ContinuityError, isContinuityError } from "@agent-continuity/core/errors";
import { twinId } from "@agent-continuity/core/ids";
import { normaliseProject } from "@agent-continuity/workspace/project-name";
import { findRepository } from "@agent-continuity/workspace/repository";
import type { Conversation, Destination, RunReference } from "./conversations.ts";
import type { ImportOptions } from "./imported.ts";
import type { Opening } from "./opening.ts";
import { findSession } from "./two-stores.ts";

/** `isNew` is set for a session of its own, which may not have been made yet. */
export async function chooseDestination(
  client: Client,
  opening: Opening,
  { boundTo, link }: Partial<Conversation>,
  { sessionId, branch, revive }: ImportOptions,
): Promise<Destination & { isNew: boolean }> {
  const wanted = sessionId === undefined ? boundTo : { session_id: sessionId, branch_id: branch };
  try {
    if (wanted && (await client.getSession({ session_id: wanted.session_id }))) return { ...wanted, isNew: false };
  } catch (error) {
    // A packet may have come from another store, or from a session that this user cannot see.
    const isOutOfReach =
      isContinuityError(error, "not_found", "denied") || (revive && isContinuityError(error, "gone"));
    if (sessionId !== undefined || !isOutOfReach) throw withRevivalHint(error);
  }
  const session_id = (await firstStored([client], opening, link)) ?? opening.ownSessionId;
  return { session_id, branch_id: twinId("br", session_id), isNew: session_id === opening.ownSessionId };
}

/** For a conversation that an earlier release gave another session than this one would: the one that is there. */
export async function firstStored(
  stores: Client[],
  { ownSessionId, formerSessionIds }: Pick<Opening, "ownSessionId" | "formerSessionIds">,
  link?: RunReference,
): Promise<string | undefined> {
  const ids = new Set([link?.session_id ?? ownSessionId, ownSessionId, ...formerSessionIds]);
  for (const id of ids.size > 1 ? ids : []) {
    for (const store of stores) if (await findSession(store, id)) return id;
  }
  return undefined;
}

export async function createOwnSession(
  client: Client,
  { name, heading, first, ownSessionId }: Opening,
  { store, link, removed }: Partial<Conversation>,
  { project, revive, cwd }: ImportOptions,
  title: string,
): Promise<void> {
  if (removed && !revive && !(await findSession(client, ownSessionId)))
    throw withRevivalHint(new ContinuityError("gone", `Session ${ownSessionId} was removed.`));
  // A server that has lost the session has lost its privacy too, and cannot be asked what that was.
  const wasLost = client.store.kind === "remote" && store === client.store.address && link !== undefined && !revive;
  await client
    .createSession({
      session_id: ownSessionId,
      title,
      project: project ?? projectOf(client.home, { ...heading, cwd: name.cwd }, cwd),
      visibility: wasLost ? "private" : undefined,
      at: first.at,
      revive,
    })
    .catch((error: unknown) => Promise.reject(withRevivalHint(error)));
}

function withRevivalHint(cause: unknown): unknown {
  if (!isContinuityError(cause, "gone")) return cause;
  return new ContinuityError("gone", cause.message, { hint: "Pass --revive to import its transcript again.", cause });
}

/** Only a file that the user named falls back on the folder that they named it in. */
function projectOf(home: string, { cwd, remote }: Heading & { cwd: string }, namedIn: string | undefined): string {
  if (existsSync(cwd) && findRepository(cwd)) return projectAt(home, cwd);
  const isUrl = remote !== undefined && /^(?:\w+:\/\/|\w+@)[!-~]{1,190}$/.test(remote);
  return isUrl ? normaliseProject(remote) : projectAt(home, namedIn ?? cwd);
}
