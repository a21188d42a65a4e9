// What a conversation is about and how it stands, without recording it.
import type { TranscriptRef } from "@agent-continuity/agents/transcript/format";
import { withTranscript } from "@agent-continuity/agents/transcript/open";
import { TranscriptReader } from "@agent-continuity/agents/transcript/reader";
import { addCounts, countsOf, isChat, noCounts } from "@agent-continuity/core/activity/tally";
import { homeFingerprint } from "./identity.ts";
import type { RunEnding } from "./imported.ts";
import { knownOf, readOpening } from "./opening.ts";
import { Screen } from "./screen.ts";
import { privateTimes } from "./terms.ts";
import { titleOf } from "./titles.ts";
import { endingAfter, promptAfter } from "./turns.ts";

export interface Glance {
  /** The session that the conversation has, or would get. */
  session_id: string;
  /** See `Opening`. */
  formerSessionIds: string[];
  headless: boolean;
}

export interface Standing {
  title: string;
  ending: RunEnding | null;
  gitBranch: string | undefined;
  isChat: boolean;
}

/** Reads only its first records. Undefined when it has no message yet. */
export function glanceAt(home: string, ref: TranscriptRef): Promise<Glance | undefined> {
  return withTranscript(ref, async (transcript) => {
    const opening = await readOpening(home, transcript);
    if (!opening) return undefined;
    const { link, boundTo } = knownOf(home, opening);
    const session_id = link?.session_id ?? boundTo?.session_id ?? opening.ownSessionId;
    // An agent that `continue` ran headless works for a person all the same.
    return {
      session_id,
      formerSessionIds: link ? [] : opening.formerSessionIds,
      headless: opening.heading.headless === true && !boundTo,
    };
  });
}

/** Undefined when none of it may be recorded. */
export function standingOf(
  home: string,
  ref: TranscriptRef,
  redact: (text: string) => string,
): Promise<Standing | undefined> {
  return withTranscript(ref, async (transcript) => {
    const opening = await readOpening(home, transcript);
    if (!opening) return undefined;
    const screen = new Screen({ keptOut: privateTimes(home, opening, knownOf(home, opening)), wrapped: [] });
    const reader = await TranscriptReader.start(transcript, homeFingerprint(home));
    let seen: { prompt: string | undefined; ending: RunEnding | null } | undefined;
    const counts = noCounts();
    for await (const step of reader.steps()) {
      if (!screen.pass(step)) continue;
      seen = { prompt: promptAfter(step, seen?.prompt), ending: endingAfter(step, seen?.ending ?? null) };
      if ("fact" in step && counts.changes === 0) addCounts(counts, countsOf(step.fact));
    }
    const { title, gitBranch } = reader.conversation;
    const words = screen.state.hasWithheld ? seen?.prompt : (title ?? seen?.prompt);
    return (
      seen && {
        title: titleOf(words, opening.name.agent, redact),
        ending: seen.ending,
        gitBranch,
        isChat: isChat(counts) && !seen.ending?.stop_reason,
      }
    );
  });
}
