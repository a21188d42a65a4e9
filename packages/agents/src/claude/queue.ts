// What is typed during a turn waits in a queue. It leaves by `dequeue`, to become the next prompt; by `popAll`, back
// to the keyboard; or by `remove`, into the running turn. Only some versions then write it into the conversation.
import { contentText } from "../transcript/content.ts";
import { digest } from "../transcript/digest.ts";
import type { Reading } from "../transcript/format.ts";
import { asRow, asText, type Row } from "../transcript/loose-json.ts";
import type { RowPointer } from "../transcript/row-source.ts";
import { isoTime } from "../transcript/time.ts";
import { promptText, wordsInPrompt } from "./prompt.ts";
import { backgroundResult } from "./result.ts";

const MAX_QUEUED = 64;
const OPERATION = /^(?:enqueue|dequeue|remove|popAll|popOne)$/;
/** Commands wait for the turn's end. */
const COMMAND = /^\s*(?:\/[\w:-]+(?:\s|$)|!)/;

interface Queued {
  pointer: RowPointer;
  /** Of its text. */
  digest: number;
  kind: "message" | "command" | "notice";
  /** When it last moved. */
  at: string | undefined;
}

export interface Queue {
  waiting: Queued[];
  /** On their way to the conversation: as prompts, and into the running turn. */
  dequeued: Queued[];
  absorbed: Queued[];
}

type QueueReading = Reading<{ queue: Queue }>;

export function emptyQueue(): Queue {
  return { waiting: [], dequeued: [], absorbed: [] };
}

export function readQueueOperation(row: Row, reading: QueueReading): void {
  const { queue } = reading.state;
  const operation = asText(row.operation) ?? "";
  if (!OPERATION.test(operation)) return reading.unknown(`queue-operation/${operation}`);
  reading.omit();
  const [at, wanted] = [isoTime(row.timestamp), digestOf(row.content)];
  if (operation === "enqueue")
    return push(queue.waiting, { pointer: reading.pointer(), digest: wanted, kind: kindOf(row), at });
  // Older versions do not say which one left.
  const isNamed = contentText(row.content) !== "";
  const isRemoval = operation === "remove";
  const left = takeFirst(queue.waiting, (each) =>
    isNamed ? each.digest === wanted : !isRemoval || each.kind !== "command",
  );
  if (operation === "popAll" && !isNamed) queue.waiting = queue.waiting.filter(({ kind }) => kind === "notice");
  if (left && operation === "dequeue") push(queue.dequeued, left);
  if (left && isRemoval && /absorb|deliver/.test(asText(row.reason) ?? "absorbed"))
    push(queue.absorbed, { ...left, at });
}

/** Call for a queued command in the conversation, which is recorded from there, even if a paste was spelled out in it. */
export function noteAttachment({ absorbed, waiting }: Queue, prompt: unknown, isPersons: boolean): void {
  const wanted = digestOf(prompt);
  const found =
    takeFirst(absorbed, (each) => each.digest === wanted) ?? takeFirst(waiting, (each) => each.digest === wanted);
  if (!found && isPersons) takeFirst(absorbed, ({ kind }) => kind === "message");
}

/** Call for a prompt that starts a turn. */
export function notePrompt(queue: Queue, content: unknown, at: string | undefined): void {
  const wanted = digestOf(content);
  const matches = (each: Queued): boolean => each.digest === wanted;
  if (takeFirst(queue.dequeued, matches) ?? takeFirst(queue.absorbed, matches)) return;
  const supposed = queue.dequeued.splice(0).at(-1);
  // It went ahead of the one that was taken to have left.
  if (takeFirst(queue.waiting, matches) && supposed) queue.waiting.unshift(supposed);
  // It did not have to queue, so what was waiting died with an earlier process.
  if (!supposed) queue.waiting = queue.waiting.filter((each) => (each.at ?? "") >= (at ?? ""));
}

/** Records the absorbed messages that the conversation has gone past without a row for them. */
export function recordAbsorbed(reading: QueueReading, isPast: (absorbedAt: string | undefined) => boolean): void {
  const { absorbed } = reading.state.queue;
  for (let next; (next = takeFirst(absorbed, ({ at }) => isPast(at)));) {
    const row = reading.rowAt(next.pointer);
    const at = isoTime(row.timestamp);
    const facts = [...wordsInPrompt(promptText(row, row.content), "mid_turn"), ...backgroundResult(row.content)];
    for (const fact of facts) reading.add({ key: `queued:${at}:${next.digest}`, at, fact }, { novel: true });
  }
}

function kindOf(row: Row): Queued["kind"] {
  const text = contentText(row.content);
  if (COMMAND.test(text)) return "command";
  return text === "" || wordsInPrompt(promptText(row, row.content)).length > 0 ? "message" : "notice";
}

function push(list: Queued[], queued: Queued): void {
  if (list.push(queued) > MAX_QUEUED) list.shift();
}

/** The conversation's copy may have images and an editor's context that the queue's has not. */
function digestOf(content: unknown): number {
  const texts = [content].flat().map((block) => (typeof block === "string" ? block : { text: asRow(block).text }));
  return digest((promptText({}, texts) || contentText(texts)).trim());
}

function takeFirst<Item>(items: Item[], wanted: (item: Item) => boolean): Item | undefined {
  const index = items.findIndex(wanted);
  return index < 0 ? undefined : items.splice(index, 1)[0];
}
