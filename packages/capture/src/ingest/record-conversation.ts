// Holds an import to its conversation's terms: which store and session, and what stays out. Then notes how far it got.
import { statSync } from "node:fs";
import type { OpenTranscript } from "@agent-continuity/agents/transcript/open";
import type { Client } from "@agent-continuity/client/client";
import { EMBEDDED } from "@agent-continuity/client/target";
import { isContinuityError } from "@agent-continuity/core/errors";
import { loginAt } from "@agent-continuity/home/login";
import { privateSpans, readConsent } from "./consent.ts";
import { type Conversation, type Progress, updateConversation } from "./conversations.ts";
import { chooseDestination, createOwnSession, titleOf } from "./destination.ts";
import { homeFingerprint, homeKey } from "./identity.ts";
import { importConversation, type Job, type Outcome } from "./import-conversation.ts";
import type { ImportOptions } from "./imported.ts";
import { knownOf, type Opening } from "./opening.ts";
import { workPlaceAt } from "./place.ts";
import type { Screen } from "./screen.ts";
import { joinSpans, overlaps, type Span } from "./spans.ts";
import { findSession, followMove, moveToServer } from "./two-stores.ts";
import { bringAlong, storeFor } from "./where.ts";

export interface Recorded extends Outcome {
  job: Job;
}

interface Task {
  transcript: OpenTranscript;
  opening: Opening;
  options: ImportOptions;
  known: Partial<Conversation>;
}

/** Stores what is new in one conversation, without its subagents' files. */
export async function recordConversation(
  given: Client,
  transcript: OpenTranscript,
  opening: Opening,
  options: ImportOptions,
): Promise<Recorded> {
  const known = knownOf(given.home, opening);
  const task = { transcript, opening, options, known };
  const sessionId = known.link?.session_id ?? known.boundTo?.session_id ?? opening.ownSessionId;
  if (options.cause === "sent" || options.sessionId !== undefined) {
    if (options.sessionId === undefined) await bringAlong(given, sessionId, options.project);
    return recordIn(given, { ...task, known: knownOf(given.home, opening) });
  }
  const client = await storeFor(given, opening, known);
  try {
    return await recordIn(client, task);
  } catch (error) {
    // The session may have been pushed by a command that died halfway, or by a release that kept no record of it.
    const movedTo = isContinuityError(error, "conflict") && (await findSession(client, sessionId))?.moved_to;
    if (client.store.address !== EMBEDDED || movedTo !== given.store.address) throw error;
    if (await findSession(given, sessionId)) followMove(given, sessionId);
    else await moveToServer(given, sessionId);
    return recordIn(given, { ...task, known: { ...known, store: movedTo } });
  }
}

/** A subagent goes where its parent went, on its parent's terms. */
export async function recordSubagent(
  parent: Recorded,
  transcript: OpenTranscript,
  opening: Opening,
): Promise<Recorded> {
  const { client, destination, rules } = parent.job;
  const known = updateConversation(client.home, opening.name, {});
  const job: Job = {
    ...parent.job,
    transcript,
    rules: { ...rules, keptOut: joinSpans(rules.keptOut, parent.screen.applied) },
    place: parent.place,
    from: parent.job.from && usable(known.progress, client, transcript, destination.session_id),
    parent: parent.progress.sender,
    verify: false,
    prepare: undefined,
  };
  const outcome = await importConversation(job);
  const progress = unlessSame(outcome.progress, known.progress);
  updateConversation(client.home, opening.name, { transcript: transcript.file, progress });
  return { ...outcome, job };
}

async function recordIn(client: Client, task: Task): Promise<Recorded> {
  const { transcript, options, known } = task;
  const from = options.includePaused ? undefined : usable(known.progress, client, transcript, options.sessionId);
  try {
    return await recordFrom(client, task, from);
  } catch (error) {
    // The store is not as it was left: it was restored or rebuilt, or the session was removed.
    if (from === undefined || !isContinuityError(error, "not_found", "gone")) throw error;
    return recordFrom(client, task, undefined);
  }
}

function usable(progress: Progress | undefined, client: Client, { file }: OpenTranscript, sessionId?: string) {
  const holds = progress?.store === client.store.address && progress.file === file && progress.sender.last !== null;
  return holds && progress.session_id === (sessionId ?? progress.session_id) ? progress : undefined;
}

async function recordFrom(client: Client, task: Task, from: Progress | undefined): Promise<Recorded> {
  const { transcript, opening, options, known } = task;
  const { home } = client;
  const { name, heading } = opening;
  const { exists, ...destination } = from
    ? { ...(known.boundTo?.session_id === from.session_id && known.boundTo), session_id: from.session_id, exists: true }
    : await chooseDestination(client, opening, known, options);
  const includesPauses =
    options.includePaused || (options.cause === "sent" && !known.captured && !known.keptOut?.length);
  const keptOut = includesPauses ? [] : spansToKeepOut(client, task);
  const titleFrom = (words: string | undefined, screen: Screen) =>
    titleOf(words && screen.scrub(words), name.agent, (text) => client.redactor().text(text));
  // An agent makes its title from all that it has heard.
  const mayQuote = (sinceMs: number) => !overlaps(keptOut, sinceMs, Math.max(sinceMs, lastChangeMs(transcript)));

  const job: Job = {
    client,
    transcript,
    destination,
    rules: { keptOut, wrapped: known.wrapped ?? [], erased: known.erased && { ...known.erased, key: homeKey(home) } },
    place: from ? workPlaceAt(known.cwd ?? name.cwd, known.gitBranch) : workPlaceAt(heading.cwd ?? name.cwd, undefined),
    from,
    verify: options.cause !== "captured",
    onProgress: options.onProgress,
    async prepare(title, prompt, screen) {
      if (exists) return;
      const words =
        !screen.state.hasWithheld && mayQuote(Date.parse(opening.first.at ?? "")) ? (title ?? prompt) : prompt;
      await createOwnSession(client, opening, known, { ...options, title: titleFrom(words, screen) });
    },
  };
  const outcome = await importConversation(job);
  const { imported, reader, screen, place } = outcome;

  const { title } = reader.conversation;
  const titleByUser = false;
  const titleDigest = title && titleByUser ? homeFingerprint(home)(title) : known.progress?.titleDigest;
  const isRenamed = imported && known.progress && titleDigest !== known.progress.titleDigest;
  if (isRenamed && destination.session_id === opening.ownSessionId && mayQuote(known.progress?.readAtMs ?? 0)) {
    await rename(client, destination.session_id, titleFrom(title, screen));
  }

  const progress = unlessSame({ ...outcome.progress, titleDigest }, known.progress);
  const isAtHome = (known.store ?? client.store.address) === client.store.address;
  updateConversation(home, name, (now) => ({
    ownSessionId: opening.ownSessionId,
    transcript: transcript.file,
    store: (now.store ?? known.store ?? (imported && client.store.address)) || undefined,
    boundTo: options.sessionId === undefined ? (now.boundTo ?? known.boundTo) : destination,
    erased: now.erased ?? known.erased,
    wrapped: joinSpans(known.wrapped, now.wrapped),
    keptOut: includesPauses ? [] : joinSpans(known.keptOut, now.keptOut, screen.applied),
    ...(includesPauses && overlaps(pausesOf(home, name), 0, Infinity) && { pausesIncludedMs: Date.now() }),
    ...(options.cause === "captured" && { captured: true }),
    ...(place.workTree !== undefined && { cwd: place.cwd }),
    gitBranch: place.gitBranch,
    progress,
    lostAtMs: undefined,
    divertedAtMs: isAtHome ? undefined : (known.divertedAtMs ?? known.progress?.readAtMs),
    link: imported?.run_id
      ? { session_id: imported.session_id, branch_id: imported.branch_id, run_id: imported.run_id }
      : now.link,
  }));
  return { ...outcome, job };
}

function pausesOf(home: string, { cwd, agent }: Opening["name"]): Span[] {
  return privateSpans(readConsent(home), cwd, agent);
}

export function keptOutOf(
  home: string,
  { name }: Opening,
  { keptOut, pausesIncludedMs = 0 }: Partial<Conversation>,
): Span[] {
  return joinSpans(
    keptOut,
    pausesOf(home, name).filter(({ toMs = Infinity }) => toMs > pausesIncludedMs),
  );
}

function spansToKeepOut({ home, store }: Client, { opening, known }: Task): Span[] {
  // What was said after a logout went to the embedded store, and does not follow on the next login.
  const toMs = loginAt(home, opening.name.cwd, store.address)?.sinceMs ?? 0;
  const fromMs = known.divertedAtMs ?? Infinity;
  return joinSpans(
    keptOutOf(home, opening, known),
    known.store === store.address && fromMs < toMs ? [{ fromMs, toMs }] : [],
  );
}

function lastChangeMs({ file }: OpenTranscript): number {
  return Math.max(...[file, `${file}-wal`].map((name) => statSync(name, { throwIfNoEntry: false })?.mtimeMs ?? 0));
}

/** A title is not worth failing an import for, as when a colleague holds the lease. */
async function rename(client: Client, session_id: string, title: string): Promise<void> {
  await client.updateSession({ session_id, title }).catch((error: unknown) => {
    if (!isContinuityError(error, "lease_held")) throw error;
  });
}

/** Spares the record a write when nothing was read. */
function unlessSame(progress: Progress, before: Progress | undefined): Progress {
  const isSame = before && JSON.stringify({ ...progress, readAtMs: 0 }) === JSON.stringify({ ...before, readAtMs: 0 });
  return isSame ? before : progress;
}
