// Messages are stored twice: as the user was shown them, and as the model saw them. Early files have only the latter,
// and so has a message that some versions take in during a turn.
import { contentBlocks, contentText, countBlocks, endsInMarkup } from "../transcript/content.ts";
import { digest } from "../transcript/digest.ts";
import { asRow, type Row } from "../transcript/loose-json.ts";
import { isoTime } from "../transcript/time.ts";
import { addPrompt, addQuotingPrompt, addReply, type CodexReading } from "./entries.ts";
import { nextKeyApart } from "./keys.ts";
import { isContext, looksTyped, promptFact } from "./prompt.ts";
import { noteUserCommand } from "./user-shell.ts";

const MAX_HELD = 16;

export function readShownPrompt(content: unknown, row: Row, reading: CodexReading): void {
  Object.assign(reading.state, { hasShownMessages: true, held: [], shownPrompt: digestOf(content) });
  const text = shownText(content, reading);
  if (isContext(text) && !endsInMarkup(text)) addQuotingPrompt(text, row, reading);
  else addPrompt(text, row, reading);
}

export function readShownReply(content: unknown, row: Row, reading: CodexReading): void {
  reading.state.hasShownMessages = true;
  releaseHeld(reading);
  addReply(shownText(content, reading), row, reading);
}

function shownText(content: unknown, reading: CodexReading): string {
  if (content === undefined) reading.unknown("message without content");
  // These only mark a word of the text.
  countBlocks(reading, content, /^(?:skill|mention)$/);
  return contentText(content);
}

/** A prompt is held until the model answers it, since its shown copy may be the very next row. */
export function readUnshownMessage({ role, content }: Row, row: Row, reading: CodexReading): void {
  const { state } = reading;
  if (!state.hasShownMessages) countBlocks(reading, content);
  if (role === "assistant" && !state.hasShownMessages) {
    releaseHeld(reading);
    return addReply(contentText(content), row, reading);
  }
  reading.omit();
  if (role !== "user") return;
  const text = contentText(content);
  if (isContext(text)) return noteUserCommand(text, reading);
  const isNew = !state.hasShownMessages || (state.task === "working" && digestOf(content) !== state.shownPrompt);
  if (isNew) state.held = [...state.held.slice(1 - MAX_HELD), reading.pointer()];
}

export function releaseHeld(reading: CodexReading): void {
  const { state } = reading;
  const rows = state.held.splice(0).map((pointer) => reading.rowAt(pointer));
  const prompt = state.hasShownMessages ? undefined : rows.pop();
  const textOf = (row: Row): string => contentText(asRow(row.payload).content);
  for (const row of rows.filter((each) => looksTyped(textOf(each)))) {
    const fact = promptFact(textOf(row), state.task === "working");
    const [at, delegated] = [isoTime(row.timestamp), reading.conversation.parentId !== undefined];
    if (fact) reading.add({ key: nextKeyApart(state.keys, "unshown"), at, fact, delegated }, { novel: true });
  }
  if (prompt) addPrompt(textOf(prompt), prompt, reading);
}

function digestOf(content: unknown): number {
  return digest(contentBlocks(content).find(looksTyped)?.trim());
}
