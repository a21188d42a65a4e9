import type { Body, EventType, LogEvent } from "../events/event.ts";
import type { SessionStatus, StopReason, Visibility } from "../events/fields.ts";
import { twinId } from "../ids.ts";
import type { SessionView } from "../wire/sessions.ts";
import { type Branch, isSideBranch } from "./branch.ts";
import { noteChanges, type NoteState } from "./note.ts";

/** What every commit moves. */
export interface SessionHead {
  /** Rises with each commit, so a writer that decided on an older one is stopped. */
  epoch: number;
  updated_at: string;
}

export interface Session extends SessionHead, NoteState {
  session_id: string;
  /** Without one it is a task. */
  kind?: "note";
  title: string;
  project: string;
  status: SessionStatus;
  visibility: Visibility;
  owner: string;
  /** The users that it was handed to, who see it even while it is private. */
  guests: string[];
  created_at: string;
  latest_run: {
    run_id: string;
    user: string;
    agent: string;
    stop_reason: StopReason | null;
    resets_at?: string | undefined;
  } | null;
  /** Where it was last worked on. A row that the first release wrote has none. */
  place?: Pick<SessionView, "work_tree" | "folder" | "git_branch"> & { isOfWork: boolean };
  /** The latest handoff. It is `pending` until someone takes it up, or the session ends. */
  handoff: (NonNullable<SessionView["handoff"]> & { pending: boolean }) | null;
  current_branches: { user: string; branch_id: string }[];
  /** How it came here from another store, and who brought it. */
  arrival: (Pick<Body<"session.moved">, "heads" | "authors"> & { by: string }) | null;
  moved_to: string | null;
  /** How many erasures it has had. While there is none, new text need not be checked against fingerprints. */
  erasures: number;
}

export function startSession(event: LogEvent<"session.created">, sessionId: string, epoch: number): Session {
  return {
    session_id: sessionId,
    epoch,
    ...(event.kind && { kind: event.kind }),
    title: event.title,
    project: event.project,
    status: "active",
    visibility: event.visibility,
    owner: event.author,
    guests: [],
    created_at: event.at,
    updated_at: activityTime(event),
    latest_run: null,
    handoff: null,
    current_branches: [],
    arrival: null,
    moved_to: null,
    erasures: 0,
  };
}

/** Tidying an old session is no work on it, and must not make it the task that `continue` takes for the latest. */
export const HOUSEKEEPING_TYPES: readonly EventType[] = [
  "erasure.applied",
  "session.renamed",
  "session.visibility_changed",
];

/** An imported event keeps its age, and a client whose clock runs fast cannot stay on top of the list. */
export function activityTime({ at, recorded_at }: LogEvent): string {
  return at < recorded_at ? at : recorded_at;
}

export function evolveSession(session: Session, event: LogEvent, epoch: number, branch: Branch): Session {
  const time = activityTime(event);
  const updated_at = time > session.updated_at && !HOUSEKEEPING_TYPES.includes(event.type) ? time : session.updated_at;
  return { ...session, ...changesFrom(session, event, branch), ...noteChanges(session, event), epoch, updated_at };
}

function changesFrom(session: Session, event: LogEvent, branch: Branch): Partial<Session> {
  switch (event.type) {
    case "session.renamed":
      return { title: event.title };
    case "session.status_changed":
      return { status: event.status, handoff: settled(session) };
    case "session.visibility_changed":
      return { visibility: event.visibility, guests: event.visibility === "private" ? [] : session.guests };
    case "session.transferred":
      return { owner: event.to, ...visit(session, event.to, currentBranchId(session, session.owner)) };
    case "session.moved":
      return arrive(session, event);
    case "session.sealed":
      return { moved_to: event.moved_to };
    case "erasure.applied":
      return { erasures: session.erasures + 1 };
    case "branch.created":
      return event.switched ? visit(session, event.author, event.branch_id) : {};
    case "branch.switched":
      return visit(session, event.author, event.branch_id);
    case "handoff.offered":
      return handOff(session, event);
    case "handoff.answered":
      return answerHandoff(session, event);
    case "run.started":
      return isSideBranch(branch) ? {} : { ...takeUp(session, event), ...placeOfRun(session, event) };
    case "workspace.captured":
      return isSideBranch(branch) ? {} : placeOfWork(event);
    case "run.finished":
      return finishTurn(session, event);
    default:
      return {};
  }
}

function visit(session: Session, user: string, branch_id: string): Pick<Session, "current_branches"> {
  return {
    current_branches: [...session.current_branches.filter((entry) => entry.user !== user), { user, branch_id }],
  };
}

/** The names in a moved session are another store's, so none of them keeps any access here. */
function arrive(session: Session, event: LogEvent<"session.moved">): Partial<Session> {
  const { author, project, heads, authors } = event;
  const current_branches = [{ user: author, branch_id: currentBranchId(session, session.owner) }];
  const arrival = { by: author, heads, authors };
  return { owner: author, project, guests: [], handoff: null, current_branches, arrival, moved_to: null };
}

function handOff(session: Session, event: LogEvent<"handoff.offered">): Partial<Session> {
  const { author: from, to = null, note = null, branch_id, at } = event;
  const handoff = { from, to, note, branch_id, at, pending: true };
  return to === null
    ? { handoff }
    : { handoff, guests: [...new Set([...session.guests, to])], ...visit(session, to, branch_id) };
}

function answerHandoff(session: Session, event: LogEvent<"handoff.answered">): Partial<Session> {
  const { handoff } = session;
  const { author, answer, note = null, at } = event;
  if (!handoff || answer === "dismissed") return { handoff: settled(session) };
  if (answer === "declined") return { handoff: { ...handoff, from: author, to: handoff.from, note, at, answer } };
  return { handoff: { ...handoff, to: author, answer }, ...visit(session, author, handoff.branch_id) };
}

function takeUp(session: Session, event: LogEvent<"run.started">): Partial<Session> {
  const { author: user, agent, branch_id, run_id } = event;
  const { handoff } = session;
  const isColleagueOnIt = user !== handoff?.from && branch_id === handoff?.branch_id;
  const takesHandoff = (handoff?.to ?? user) === user || isColleagueOnIt;
  return {
    ...visit(session, user, branch_id),
    latest_run: run_id === null ? null : { run_id, user, agent, stop_reason: null },
    handoff: takesHandoff ? settled(session) : handoff,
  };
}

function finishTurn(session: Session, event: LogEvent<"run.finished">): Partial<Session> {
  const { latest_run, handoff } = session;
  const { author, run_id, at, stop_reason = null, resets_at } = event;
  // Whoever gets a task back may carry on in the window that they had it in, which begins no run.
  const takesHandoff = handoff?.to === author && handoff.from !== author && at >= handoff.at;
  return {
    latest_run: latest_run?.run_id === run_id ? { ...latest_run, stop_reason, resets_at } : latest_run,
    handoff: takesHandoff ? settled(session) : handoff,
  };
}

function settled({ handoff }: Session): Session["handoff"] {
  return handoff && { ...handoff, pending: false };
}

/** Once work is recorded it tells the place: a run may be no more than a question in an old window. */
function placeOfRun({ place }: Session, { cwd, work_tree, git_branch }: LogEvent<"run.started">): Partial<Session> {
  if (place?.isOfWork || work_tree === undefined) return {};
  const folder = cwd?.startsWith(work_tree) ? cwd.slice(work_tree.length + 1) : "";
  return { place: { work_tree, folder, git_branch: git_branch ?? null, isOfWork: false } };
}

function placeOfWork(event: LogEvent<"workspace.captured">): Partial<Session> {
  const { work_tree = null, folder = null, git_branch, stale } = event;
  return stale ? {} : { place: { work_tree, folder, git_branch, isOfWork: true } };
}

/** The branch that the user last made, switched to or ran on; else the one handed off; else the owner's. */
export function currentBranchId(session: Session, user: string): string {
  const visitedBy = (name: string) => session.current_branches.find((entry) => entry.user === name)?.branch_id;
  return visitedBy(user) ?? session.handoff?.branch_id ?? visitedBy(session.owner) ?? mainBranchId(session.session_id);
}

export function mainBranchId(sessionId: string): string {
  return twinId("br", sessionId);
}

interface Place {
  branch_id: string;
  position: number;
}

export function wasWrittenElsewhere(session: Pick<Session, "arrival">, { branch_id, position }: Place): boolean {
  return position <= (session.arrival?.heads[branch_id] ?? 0);
}

/** Who answers for an event here: its author, or whoever brought it from another store. */
export function custodianOf(session: Session, place: Place, author: string): string {
  return session.arrival && wasWrittenElsewhere(session, place) ? session.arrival.by : author;
}
