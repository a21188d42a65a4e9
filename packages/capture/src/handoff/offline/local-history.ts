// A task's events as far as this machine's transcripts hold them, on the same terms as they would be stored.
import type { Step } from "@agent-continuity/agents/transcript/format";
import { withTranscript } from "@agent-continuity/agents/transcript/open";
import { TranscriptReader } from "@agent-continuity/agents/transcript/reader";
import type { Client } from "@agent-continuity/client/client";
import { scrubFact } from "@agent-continuity/core/erasure/scrub";
import { eventBodies, type Fact, type LogEvent, type RunFact } from "@agent-continuity/core/events/event";
import { derivedId } from "@agent-continuity/core/ingest/derived-id";
import { GENESIS_HASH } from "@agent-continuity/core/log/chain";
import { homeFingerprint, homeKey } from "../../ingest/identity.ts";
import { knownOf, readOpening } from "../../ingest/opening.ts";
import { Screen } from "../../ingest/screen.ts";
import { privateTimes } from "../../ingest/terms.ts";
import { isOnMainLine } from "../../ingest/turns.ts";
import type { ConversationSource } from "../../ingest/watcher.ts";
import { keyOf } from "../../layout.ts";
import { readBacklog } from "../../live/backlog.ts";
import type { BranchRef } from "../../work/leases.ts";

export interface Happening {
  id: string;
  at: string;
  fact: RunFact;
  source: ConversationSource;
}

/** In order of time. A fork repeats its parent's records, which count once. */
export async function localHistory(
  client: Client,
  sessionId: string,
  sources: ConversationSource[],
): Promise<Happening[]> {
  const happenings = new Map<string, Happening>();
  for (const source of sources) {
    for (const one of (await happeningsOf(client, sessionId, source)) ?? []) {
      if (!happenings.has(one.id)) happenings.set(one.id, one);
    }
  }
  for (const { session_id, sources: written, ending, atMs } of readBacklog(client)) {
    const source = written.at(-1);
    if (session_id === sessionId && source && ending)
      happenings.set(String(atMs), { id: String(atMs), at: new Date(atMs).toISOString(), fact: ending, source });
  }
  return [...happenings.values()].toSorted((a, b) => a.at.localeCompare(b.at));
}

function happeningsOf(client: Client, sessionId: string, source: ConversationSource) {
  const { home } = client;
  return withTranscript({ file: source.transcript, conversationId: source.conversationId }, async (transcript) => {
    const opening = await readOpening(home, transcript);
    if (!opening) return [];
    const known = knownOf(home, opening);
    if (known.removed) return [];
    const erased = known.erased && { ...known.erased, key: homeKey(home) };
    const screen = new Screen({ keptOut: privateTimes(home, opening, known), wrapped: [], erased });
    const eventId = (key: string) => derivedId("evt", sessionId, transcript.format.name, key);
    const happenings: Happening[] = [];
    const add = (step: Step) => {
      const at = step.at ?? happenings.at(-1)?.at ?? new Date(0).toISOString();
      if ("fact" in step) happenings.push({ id: eventId(step.key), at, fact: step.fact, source });
      const undone = "before" in step ? happenings.findIndex(({ id }) => id === eventId(step.before)) : -1;
      if (undone >= 0) happenings.length = undone;
    };
    for await (const read of (await TranscriptReader.start(transcript, homeFingerprint(home))).steps()) {
      const step = screen.pass(read, eventId);
      if (step && isOnMainLine(step)) add(step);
    }
    return happenings;
  });
}

/** Redacted, and with a run for each stretch of one conversation. */
export function asLog(client: Client, { branch_id }: BranchRef, happenings: Happening[]): LogEvent[] {
  const redactor = client.redactor();
  const events: LogEvent[] = [];
  let run = { key: "", id: "" };
  function append(fact: Fact, event_id: string, at: string): void {
    const header = { position: events.length + 1, event_id, branch_id, run_id: run.id, at, recorded_at: at };
    events.push({ ...fact, ...header, author: "the user", hash: GENESIS_HASH });
  }
  for (const { id, at, source, fact } of happenings) {
    if (run.key !== keyOf(source)) {
      run = { key: keyOf(source), id: derivedId("run", id) };
      append({ type: "run.started", agent: source.agent, cwd: source.cwd }, derivedId("evt", run.id), at);
    }
    const { type, ...fields } = fact;
    const body = eventBodies[type].safeParse(fields).data;
    if (body)
      append(
        scrubFact({ type, ...body } as Fact, (text) => redactor.text(text)),
        id,
        at,
      );
  }
  return events;
}
