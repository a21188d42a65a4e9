import type { Checkpoint } from "@agent-continuity/core/checkpoint/checkpoint";
import { eventsWantedFor, withLongerRecent } from "@agent-continuity/core/checkpoint/longer-recent";
import { checkNote } from "@agent-continuity/core/checkpoint/notes";
import type { Body } from "@agent-continuity/core/events/event";
import type { Output, Request } from "@agent-continuity/core/wire/contract";
import type { Caller } from "../access/caller.ts";
import type { Handlers } from "../handlers.ts";
import { PAGE_EVENTS } from "../log/event-rows.ts";
import { type Line, openLine, readEvents } from "../log/read.ts";
import { writeSession } from "../log/write-session.ts";
import { readNotes } from "../notes/read.ts";
import type { Db } from "../schema.ts";
import { saveCursor } from "../search/cursors.ts";
import type { Store } from "../store.ts";
import { mergedCheckpoint } from "./merged-checkpoint.ts";
import { situationOf } from "./situation.ts";

/** On first use, since its tokenizer would otherwise be a third of the daemon's start. */
const loadPackets = () => import("@agent-continuity/core/packet/packet");

export const packetOperations: Handlers<"getCheckpoint" | "noteCheckpoint" | "probe" | "resume"> = {
  getCheckpoint,
  noteCheckpoint,
  probe: (store, caller, request) => packet("probe", store, caller, request),
  resume: (store, caller, request) => packet("resume", store, caller, request),
};

async function getCheckpoint(
  store: Store,
  caller: Caller,
  request: Request<"getCheckpoint">,
): Promise<Output<"getCheckpoint">> {
  const line = await openLine(store.db, caller, request);
  const [checkpoint, situation] = await Promise.all([mergedCheckpoint(store, line), situationOf(store.db, line)]);
  const place = { session_id: situation.sessionId, branch_id: situation.branchId, position: checkpoint.position };
  const { viewCheckpoint } = await loadPackets();
  return { ...place, ...viewCheckpoint(checkpoint, situation), edited_files: checkpoint.files.changed };
}

async function noteCheckpoint(
  store: Store,
  caller: Caller,
  request: Request<"noteCheckpoint">,
): Promise<Output<"noteCheckpoint">> {
  const { session_id, branch, event_id, at, rules, drop, done, ...rest } = request;
  const lists = Object.entries({ rules, drop, done }).filter(([, list]) => list?.length);
  const note: Body<"checkpoint.noted"> = { ...rest, ...Object.fromEntries(lists) };
  const { by: _, ...said } = note;
  if (
    Object.values(said)
      .flat()
      .some((value) => value !== undefined)
  ) {
    const corrects = note.goal !== undefined || note.drop !== undefined || note.done !== undefined;
    const before = corrects && (await mergedCheckpoint(store, await openLine(store.db, caller, request)));
    await writeSession(store, caller, session_id, async (writer) => {
      if (await writer.earlierAttempt(event_id, "checkpoint.noted")) return;
      const target = await writer.writableBranch(branch);
      if (before) checkNote(before, note, `${session_id} --branch ${target.branch_id}`);
      writer.append(target, { type: "checkpoint.noted", ...note }, { event_id, at });
    });
  }
  return getCheckpoint(store, caller, { session_id, branch });
}

async function packet(
  kind: "probe" | "resume",
  store: Store,
  caller: Caller,
  request: Request<"resume">,
): Promise<Output<"resume">> {
  const { format, budget_tokens, max_bytes, since, head_commit, work_in_tree, notice } = request;
  const line = await openLine(store.db, caller, request);
  const [folded, situation, notes] = await Promise.all([
    mergedCheckpoint(store, line),
    situationOf(store.db, line),
    readNotes(store.db, caller, line.session.project),
  ]);
  const checkpoint = kind === "resume" ? await filledFor(budget_tokens, store.db, line, folded) : folded;
  const { buildPacket } = await loadPackets();
  const built = buildPacket(
    checkpoint,
    { ...situation, notes, since, headCommit: head_commit, workInTree: work_in_tree, notice },
    { kind, format, budget: { tokens: budget_tokens, bytes: max_bytes } },
  );
  return built.withCursor(await saveCursor(store, caller, built.shown));
}

/** Reads one page at most. Where large events keep a page from reaching the head, a shorter one is tried. */
async function filledFor(budgetTokens: number, db: Db, line: Line, checkpoint: Checkpoint): Promise<Checkpoint> {
  const head = checkpoint.position;
  const wanted = Math.min(eventsWantedFor(budgetTokens), PAGE_EVENTS, head);
  for (let count = wanted; count > 0; count = Math.floor(count / 4)) {
    const latest = await readEvents(db, line, { after: head - count });
    if (latest.length === count) return withLongerRecent(checkpoint, latest, budgetTokens);
  }
  return checkpoint;
}
