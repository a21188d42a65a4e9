// Holds an import to its conversation's terms: which store and session, and what stays out. Then notes how far it got.
import type { OpenTranscript } from "@agent-continuity/agents/transcript/open";
import type { Client } from "@agent-continuity/client/client";
import { EMBEDDED } from "@agent-continuity/client/target";
import { isContinuityError } from "@agent-continuity/core/errors";
import { type Conversation, type Progress, updateConversation } from "./conversations.ts";
import { chooseDestination, createOwnSession } from "./destination.ts";
import { homeFingerprint, homeKey } from "./identity.ts";
import { importConversation, type Job, type Outcome } from "./import-conversation.ts";
import type { ImportOptions } from "./imported.ts";
import { knownOf, type Opening } from "./opening.ts";
import { workPlaceAt } from "./place.ts";
import type { Screen } from "./screen.ts";
import { joinSpans, overlaps } from "./spans.ts";
import { includesPauses, privateTimes, storeTerms, timeLoggedOut } from "./terms.ts";
import { rename, safeTitle, titleOf } from "./titles.ts";
import { isGreeting } from "./turns.ts";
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
  if (options.sessionId !== undefined) return recordIn(given, task);
  const sessionId = known.link?.session_id ?? known.boundTo?.session_id ?? opening.ownSessionId;
  if (options.cause === "sent") {
    for (const id of [sessionId, ...opening.formerSessionIds]) await bringAlong(given, id, options.project);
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
  const { progress } = updateConversation(client.home, opening.name, {});
  const job: Job = {
    ...parent.job,
    transcript,
    rules: { ...rules, keptOut: joinSpans(rules.keptOut, parent.screen.applied) },
    place: parent.place,
    from: parent.job.from && usable(progress, client, destination.session_id),
    parent: parent.progress.sender,
    verify: false,
    prepare: undefined,
  };
  const outcome = await importConversation(job);
  updateConversation(client.home, opening.name, {
    ownSessionId: opening.ownSessionId,
    transcript: transcript.file,
    progress: outcome.progress,
  });
  return { ...outcome, job };
}

async function recordIn(client: Client, task: Task): Promise<Recorded> {
  const { options, known } = task;
  const from = options.includePaused ? undefined : usable(known.progress, client, options.sessionId);
  try {
    return await recordFrom(client, task, from);
  } catch (error) {
    // The store is not as it was left: it was restored or rebuilt, or the session was removed.
    if (from === undefined || !isContinuityError(error, "not_found", "gone")) throw error;
    return recordFrom(client, task, undefined);
  }
}

function usable(progress: Progress | undefined, client: Client, sessionId = progress?.session_id) {
  const holds = progress?.store === client.store.address && progress.session_id === sessionId;
  return holds && progress.sender.last !== null ? progress : undefined;
}

async function recordFrom(client: Client, task: Task, from: Progress | undefined): Promise<Recorded> {
  const job = await jobFor(client, task, from);
  const outcome = await importConversation(job);
  await replaceGreeting(job, task, outcome);
  const titleDigest = await followTitle(job, task, outcome);
  updateConversation(client.home, task.opening.name, (now) => recordAfter(now, task, job, { ...outcome, titleDigest }));
  return { ...outcome, job };
}

async function jobFor(client: Client, task: Task, from: Progress | undefined): Promise<Job> {
  const { transcript, opening, options, known } = task;
  const { name, heading } = opening;
  const { isNew, ...destination } = from
    ? { branch_id: known.boundTo?.branch_id, session_id: from.session_id, isNew: false }
    : await chooseDestination(client, opening, known, options);
  const keptOut = includesPauses(known, options)
    ? []
    : joinSpans(privateTimes(client.home, opening, known), timeLoggedOut(client, opening, known));
  const erased = known.erased && { ...known.erased, key: homeKey(client.home) };
  return {
    client,
    transcript,
    destination,
    rules: { keptOut, wrapped: known.wrapped ?? [], erased },
    place: from ? workPlaceAt(known.cwd ?? name.cwd, known.gitBranch) : workPlaceAt(heading.cwd ?? name.cwd),
    from,
    verify: options.cause !== "captured",
    onProgress: options.onProgress,
    async prepare(latest, prompt, screen) {
      const words = safeTitle(transcript.file, opening, latest, keptOut) ?? prompt;
      if (isNew)
        await createOwnSession(client, opening, known, options, titleOf(words, name.agent, cleaner(client, screen)));
    },
  };
}

function cleaner(client: Client, screen: Screen): (text: string) => string {
  return (text) => client.redactor().text(screen.scrub(text));
}

/** A session that was made when its user had only said hello takes its title from what they ask next. */
async function replaceGreeting({ client, from }: Job, { opening }: Task, { progress, prompt, screen }: Outcome) {
  const { session_id, onlyGreeted } = progress;
  if (!from?.onlyGreeted || onlyGreeted || !isGreeting((await client.getSession({ session_id })).title)) return;
  await rename(client, session_id, titleOf(prompt, opening.name.agent, cleaner(client, screen)));
}

/** Renames a conversation's own session when its user has renamed it, and gives the digest of their title. */
async function followTitle({ client, rules }: Job, { opening, known }: Task, { imported, reader, screen }: Outcome) {
  const { title, titleByUser } = reader.conversation;
  if (!imported || !title || !titleByUser) return known.titleDigest;
  const digest = homeFingerprint(client.home)(title);
  const isNews = known.progress !== undefined && digest !== known.titleDigest && known.boundTo === undefined;
  if (isNews && !overlaps(rules.keptOut, known.progress?.readAtMs ?? 0, Date.now())) {
    await rename(client, imported.session_id, titleOf(title, opening.name.agent, cleaner(client, screen)));
  }
  return digest;
}

/** `now` is the record as it stands, which another process may have changed since `known` was read. */
function recordAfter(
  now: Conversation,
  { transcript, opening, options, known }: Task,
  { client, destination }: Job,
  { imported, reader, screen, place, progress, titleDigest }: Outcome & Pick<Conversation, "titleDigest">,
): Partial<Conversation> {
  const { session_id = "", branch_id = "", run_id } = imported ?? {};
  return {
    ...(imported && storeTerms(client.store.address, { ...known, store: now.store ?? known.store })),
    ...(includesPauses(known, options)
      ? { keptOut: [], pausesIncludedMs: progress.readAtMs }
      : { keptOut: joinSpans(known.keptOut, now.keptOut, screen.applied) }),
    boundTo: options.sessionId === undefined ? (now.boundTo ?? known.boundTo) : destination,
    erased: now.erased ?? known.erased,
    removed: known.removed && imported?.added ? undefined : (now.removed ?? known.removed),
    wrapped: joinSpans(known.wrapped, now.wrapped),
    ownSessionId: opening.ownSessionId,
    transcript: transcript.file,
    cwd: place.workTree === undefined ? now.cwd : place.cwd,
    gitBranch: place.gitBranch,
    headless: reader.conversation.headless,
    link: run_id ? { session_id, branch_id, run_id } : now.link,
    titleDigest,
    progress,
    lostAtMs: undefined,
  };
}
