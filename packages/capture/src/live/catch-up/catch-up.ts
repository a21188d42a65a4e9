// The background process that a hook wakes. It ends by itself once every conversation has gone quiet.
import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { readJson } from "../../files.ts";
import { forgetOldConversations } from "../../ingest/conversations.ts";
import { keyOf } from "../../layout.ts";
import { claim, claimant, releaseClaim, renewClaim } from "../hook/claim.ts";
import { type Inbox, type Note, noteFiles } from "../hook/inbox.ts";
import { takeBriefing } from "../hook/outbox.ts";
import { reportProblem } from "../hook/problems.ts";
import { Watch } from "./watch.ts";

const TICK_MS = 50;
const CLAIM_RENEWAL_MS = 5000;
/** The hook that starts this process writes its id into the claim only afterwards. */
const CLAIM_HANDOVER_MS = 2000;

export async function catchUp(inbox: Inbox): Promise<void> {
  const renewal = setInterval(() => holdsClaim(inbox) && renewClaim(inbox), CLAIM_RENEWAL_MS);
  try {
    if (!(await receivesClaim(inbox))) return;
    const seen = new Set<string>();
    do {
      await watchUntilQuiet(inbox, seen);
      if (!holdsClaim(inbox)) return;
      for (const forgotten of forgetOldConversations(inbox.home)) takeBriefing(inbox.home, forgotten);
      releaseClaim(inbox);
      // A hook that found the claim a moment ago has left its note to this process.
    } while (noteFiles(inbox.folder).some((file) => !seen.has(file)) && claim(inbox));
  } catch (error) {
    reportProblem(inbox.home, "catch-up", error);
  } finally {
    clearInterval(renewal);
  }
}

function holdsClaim(inbox: Inbox): boolean {
  return claimant(inbox) === process.pid;
}

async function receivesClaim(inbox: Inbox): Promise<boolean> {
  const deadline = Date.now() + CLAIM_HANDOVER_MS;
  while (!holdsClaim(inbox) && claimant(inbox) !== null && Date.now() < deadline) await sleep(TICK_MS);
  return holdsClaim(inbox);
}

/** Also ends when the claim is lost, as it is when the home folder is removed. */
async function watchUntilQuiet(inbox: Inbox, seen: Set<string>): Promise<void> {
  const watches = new Map<string, Watch>();
  while (holdsClaim(inbox)) {
    for (const note of newNotes(inbox, seen)) {
      const watch = watches.get(keyOf(note)) ?? new Watch(inbox, note);
      watches.set(keyOf(note), watch);
      watch.add(note);
    }
    for (const [key, watch] of watches) {
      if (watch.isOver) watches.delete(key);
      // Not awaited: one long import must not keep another conversation's hook waiting.
      else void watch.step();
    }
    if (watches.size === 0) return;
    await sleep(TICK_MS);
  }
}

function* newNotes(inbox: Inbox, seen: Set<string>): Generator<Note & { file: string }> {
  for (const file of noteFiles(inbox.folder)) {
    if (seen.has(file)) continue;
    seen.add(file);
    const note = readJson<Note>(file);
    if (note?.conversationId) yield { ...note, file };
    else rmSync(file, { force: true });
  }
}
