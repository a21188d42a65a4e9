import type { Body } from "./event.ts";

/** What a checkpoint note says, as lines of Markdown. */
export function noteLines(note: Body<"checkpoint.noted">): string[] {
  const labelled = (label: string, texts: string[] = []): string[] => texts.map((text) => `- ${label}: ${text}`);
  return [
    ...(note.summary ? [note.summary] : []),
    ...labelled("Goal", note.goal ? [note.goal] : []),
    ...labelled("Rule", note.rules),
    ...labelled("Decision", note.decisions),
    ...labelled("Next", note.next_actions),
    ...labelled("Dropped", note.drop),
    ...labelled("Done", note.done),
  ];
}
