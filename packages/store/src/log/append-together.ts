// The fast way to append: plain events for known runs, decided against the cache and stored by one statement.
import type { Redactor } from "@agent-continuity/core/redaction/redactor";
import type { Branch } from "@agent-continuity/core/session/branch";
import { admit } from "@agent-continuity/core/session/lease";
import { PLAIN_TYPES } from "@agent-continuity/core/session/ledger";
import { evolveRun, type Run } from "@agent-continuity/core/session/run";
import { custodianOf } from "@agent-continuity/core/session/session";
import type { Appended } from "@agent-continuity/core/wire/runs";
import { maySee } from "../access/caller.ts";
import type { Store } from "../store.ts";
import type { Append } from "./append.ts";
import { censor } from "./censor.ts";
import { type Claim, commitClaims } from "./commit-claims.ts";
import { seal } from "./seal.ts";
import type { CachedSession } from "./session-cache.ts";

/** What a group adds to one session, and the answers to give if that is stored. */
interface Share extends Claim {
  cached: CachedSession;
  answers: Map<Append, Appended>;
}

export async function appendTogether(store: Store, appends: Append[]): Promise<Map<Append, Appended>> {
  const plain = appends.filter(({ events }) => events.every(isPlain));
  const { redactor } = await store.policy.get();
  await loadMissingRuns(store, plain);

  const shares = new Map<string, Share>();
  for (const append of plain) addToShare(store, shares, append, redactor);
  const committed = await commitClaims(store.db, [...shares.values()]);

  const answers = new Map<Append, Appended>();
  for (const [session_id, share] of shares) {
    if (!committed.has(session_id)) {
      store.sessions.forget(session_id);
      continue;
    }
    advanceCache(share);
    for (const branch_id of share.heads.keys()) store.onAppend({ session_id, branch_id });
    for (const [append, answer] of share.answers) answers.set(append, answer);
  }
  return answers;
}

/** A turn that ends by itself changes its run, and nothing of its session. */
function isPlain(event: Append["events"][number]): boolean {
  return event.type === "run.finished" ? event.stop_reason === undefined : PLAIN_TYPES.includes(event.type);
}

async function loadMissingRuns({ sessions }: Store, appends: Append[]): Promise<void> {
  const missing = appends.filter(({ session_id, run_id }) => !sessions.get(session_id)?.runs.has(run_id));
  const distinct = new Map(missing.map((append) => [append.session_id + append.run_id, append]));
  await Promise.all([...distinct.values()].map(({ session_id, run_id }) => sessions.loadRun(session_id, run_id)));
}

function addToShare(store: Store, shares: Map<string, Share>, append: Append, redactor: Redactor): void {
  const { session_id, run_id, caller } = append;
  const cached = store.sessions.get(session_id);
  const known = cached?.runs.get(run_id);
  const branch = cached && known && openBranchFor(cached, known, append);
  if (!branch) return;

  const { epoch } = cached.session;
  const share: Share = shares.get(session_id) ?? {
    session_id,
    epoch,
    cached,
    heads: new Map(),
    runs: new Map(),
    events: [],
    answers: new Map(),
  };
  const origin = {
    store_id: store.id,
    session_id,
    author_id: caller.user_id,
    epoch: epoch + 1,
    now: new Date().toISOString(),
  };
  let head = share.heads.get(branch.branch_id) ?? branch;
  let run = share.runs.get(run_id) ?? known;
  if (append.onlyIf?.(cached.session, run, head) === false) return;
  try {
    const sealed = append.events.map(({ event_id, at, ...fact }) => {
      const event = seal(origin, head, censor(fact, redactor, cached.scrub), { event_id, run_id, at });
      head = { branch_id: event.branch_id, head_position: event.position, head_hash: event.hash };
      run = evolveRun(run, { ...fact, branch_id: event.branch_id, position: event.position, at: event.occurred_at });
      return event;
    });
    const events = sealed.map(({ event_id, branch_id, position }) => ({ event_id, branch_id, position, added: true }));
    share.events.push(...sealed);
    share.heads.set(branch.branch_id, head);
    if (run !== known) share.runs.set(run_id, run);
    share.answers.set(append, { session_id, events });
    shares.set(session_id, share);
  } catch {
    // It is past a limit. Left out here, it is tried alone, and refused there.
  }
}

/** The run's branch, when nothing at all stands in the way. */
function openBranchFor({ session, branches }: CachedSession, run: Run, { caller, events }: Append): Branch | undefined {
  const branch = branches.get(run.branch_id);
  // The session shows why its latest run stopped, and another ending would change that. A turn may also take up a handoff.
  const isWatched = run.stop_reason !== null || session.handoff?.pending;
  if (isWatched && events.some(({ type }) => type === "run.finished")) return undefined;
  if (!branch || session.status === "archived" || session.moved_to !== null) return undefined;
  if (!maySee(caller, session) || custodianOf(session, run, run.user) !== caller.user) return undefined;
  // Only the holder is admitted outright, and for the holder the time does not matter.
  const writer = { user: caller.user, agent: run.agent, position: run.position };
  return admit(branch, writer, branch.renewed_at).kind === "admitted" ? branch : undefined;
}

function advanceCache({ cached, epoch, heads, runs }: Share): void {
  for (const [runId, run] of runs) cached.runs.set(runId, run);
  cached.session.epoch = epoch + 1;
  for (const [branchId, head] of heads) Object.assign(cached.branches.get(branchId) ?? {}, head);
}
