// A message has one shape in a session's file and in the JSON stream.
import type { RunFact } from "@agent-continuity/core/events/event";
import { packetOrigin } from "@agent-continuity/core/packet/marker";
import { withResetTime } from "../tools/reset-time.ts";
import { COMPLETED, type Ending, endingOnError, INTERRUPTED } from "../tools/stop.ts";
import { type Usage, usageOf } from "../tools/usage.ts";
import { contentText, withoutElements } from "../transcript/content.ts";
import { asRow, asRows, asText, type Row } from "../transcript/loose-json.ts";
import { isoTime } from "../transcript/time.ts";
import { piCall } from "./tools.ts";

const SKILL = /^<skill name="([^"\n]+)" location="[^"\n]+">\n.*?\n<\/skill>(?:\n\n|$)/s;
const ATTACHED_FILE = /^<file name="([^"\n]+)">(.*?)<\/file>\n/s;
const FILE_LIST = /^(?:read|modified)-files$/;

/** A prompt as it was typed, without the skill or the files that pi put before it. */
export function typedText(content: unknown): string {
  let rest = contentText(content).replace(SKILL, (_skill, name) => `/skill:${name} `);
  let typed = "";
  for (let file = ATTACHED_FILE.exec(rest); file; file = ATTACHED_FILE.exec(rest)) {
    const [whole, name, text = ""] = file;
    // In a terminal, this is how our own first prompt arrives.
    typed += packetOrigin(text.split("\n", 2)[1] ?? "") ? text : `@${name} `;
    rest = rest.slice(whole.length);
  }
  return (typed + rest).trim();
}

/** What a reply said, used and asked for. pi runs none of the calls of a reply that was cut off. */
export function replyFacts(message: Row): RunFact[] {
  const text = contentText(message.content);
  const status = isCutOff(message) || message.stopReason === "length" ? "partial" : undefined;
  return [
    ...(text.trim() === "" ? [] : [{ type: "message.assistant", text, status } as const]),
    ...usageIn(message),
    ...(isCutOff(message) ? [] : callsIn(message).flatMap(piCall)),
  ];
}

export function isCutOff({ stopReason }: Row): boolean {
  return stopReason === "aborted" || stopReason === "error";
}

export function callsIn({ content }: Row): Row[] {
  return asRows(content).filter(({ type }) => type === "toolCall");
}

/** Undefined while the turn goes on. After an error, pi may yet try again. */
export function endingOf({ stopReason, errorMessage, timestamp }: Row): Ending | undefined {
  if (stopReason === "error") return withResetTime(endingOnError(asText(errorMessage) ?? ""), isoTime(timestamp));
  if (stopReason === "aborted") return INTERRUPTED;
  return stopReason === "stop" || stopReason === "length" ? COMPLETED : undefined;
}

/** The last try's ending, with what extension.js noted when pi gave up. */
export function withNote(ending: Ending, note: unknown): Ending {
  if (ending.stop_reason !== "usage_limit") return ending;
  return { ...ending, resets_at: ending.resets_at ?? isoTime(asRow(note).resetsAt) };
}

/** pi ends a summary with lists of files, which the recorded calls tell already. */
export function compaction({ summary }: Row): RunFact {
  return { type: "context.compacted", summary: withoutElements(asText(summary) ?? "", (tag) => FILE_LIST.test(tag)) };
}

/** Replies, summaries and tools that ask a model all report in this way. */
export function usageIn({ usage, model }: Row, otherwiseModel?: string): Usage[] {
  const { input, output, cacheRead, cacheWrite, cost } = asRow(usage);
  const used = usageOf({
    model: model ?? otherwiseModel,
    input,
    output,
    cacheRead,
    cacheWrite,
    cost: asRow(cost).total,
  });
  return used ? [used] : [];
}
