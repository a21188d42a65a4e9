import { existsSync } from "node:fs";
import type { Conversation, Step } from "@agent-continuity/agents/transcript/format";
import type { Client } from "@agent-continuity/client/client";
import { ContinuityError, isContinuityError } from "@agent-continuity/core/errors";
import { twinId } from "@agent-continuity/core/ids";
import { readConfig } from "@agent-continuity/home/config";
import { normaliseProject } from "@agent-continuity/workspace/project-name";
import { findRepository } from "@agent-continuity/workspace/repository";
import { projectAt } from "@agent-continuity/client/project";
import { derivedId } from "./identity.ts";
import type { ImportOptions } from "./imported.ts";
import { bindConversation, readLink } from "./links.ts";

const MAX_TITLE_LENGTH = 80;
/** Enough that a secret which starts within the title is seen whole. */
const TITLE_SOURCE_LENGTH = 20_000;

/** Where a conversation's first event goes. Without a branch, that is the caller's current one. */
export interface Destination {
  session_id: string;
  branch_id?: string | undefined;
}

/** What is known of a conversation when its first events are about to be stored. */
export interface Opening {
  format: string;
  conversation: Conversation;
  first: Step;
  steps: readonly Step[];
}

/** A fork starts with the same message as its parent, and so finds the same session whichever is imported first. */
export function ownSessionId(format: string, first: Step): string {
  return derivedId("sess", format, first.key);
}

/** The session that a conversation was put in, or that it took over. */
export function boundDestination(home: string, { format, conversation, first }: Opening): Destination | undefined {
  const ids = [ownSessionId(format, first), conversation.id].filter((id) => id !== undefined);
  for (const id of ids) {
    const { session_id, branch_id } = readLink(home, { agent: format, id });
    if (session_id !== undefined) return { session_id, branch_id };
  }
  return "origin" in first ? first.origin : undefined;
}

export async function chooseDestination(
  client: Client,
  opening: Opening,
  options: ImportOptions,
): Promise<Destination> {
  const ownId = ownSessionId(opening.format, opening.first);
  if (options.sessionId !== undefined) {
    const { session_id } = await client.getSession({ session_id: options.sessionId });
    const destination = { session_id, branch_id: options.branch };
    bindConversation(client.home, { agent: opening.format, id: ownId }, destination);
    return destination;
  }
  try {
    const bound = boundDestination(client.home, opening);
    if (bound && (await isOpen(client, bound, options))) return bound;
    await client.createSession({
      session_id: ownId,
      title: titleOf(opening, (text) => client.redactor().text(text)),
      project: options.project ?? projectOf(client.home, opening.conversation, options.cwd ?? process.cwd()),
      visibility: readConfig(client.home).capture.visibility,
      at: opening.first.at,
      revive: options.revive,
    });
    return { session_id: ownId, branch_id: twinId("br", ownId) };
  } catch (cause) {
    if (!isContinuityError(cause, "gone")) throw cause;
    throw new ContinuityError("gone", cause.message, { hint: "Pass --revive to import its transcript again.", cause });
  }
}

/** A packet may have come from another store, or from a session that this user cannot see. */
async function isOpen(client: Client, { session_id }: Destination, { revive }: ImportOptions): Promise<boolean> {
  try {
    await client.getSession({ session_id });
    return true;
  } catch (error) {
    if (isContinuityError(error, "not_found", "denied") || (revive && isContinuityError(error, "gone"))) return false;
    throw error;
  }
}

export function titleOf({ format, conversation, steps }: Opening, redact: (text: string) => string): string {
  const [prompt] = steps.flatMap((step) => ("fact" in step && step.fact.type === "message.user" ? step.fact.text : []));
  const text = redact((conversation.title ?? prompt ?? "").slice(0, TITLE_SOURCE_LENGTH));
  const letters = Array.from(text.replace(/[\s\p{Cc}\p{Cs}]+/gu, " ").trim());
  if (letters.length === 0) return `Imported ${format} conversation`;
  return letters.length > MAX_TITLE_LENGTH ? `${letters.slice(0, MAX_TITLE_LENGTH - 1).join("")}…` : letters.join("");
}

function projectOf(home: string, { cwd, remote }: Conversation, currentFolder: string): string {
  if (cwd !== undefined && existsSync(cwd) && findRepository(cwd)) return projectAt(home, cwd);
  const isUrl = remote !== undefined && /^(?:\w+:\/\/|\w+@)[!-~]{1,190}$/.test(remote);
  return isUrl ? normaliseProject(remote) : projectAt(home, currentFolder);
}
