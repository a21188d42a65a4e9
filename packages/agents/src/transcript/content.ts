import type { Reading } from "./format.ts";
import { asList, asRow, asText, isRow, type Row } from "./loose-json.ts";

/** Each one costs a search to the end of the text. */
const MAX_UNCLOSED_TAGS = 16;

/** The text of a message or a tool result, given as a string or as blocks. Media become stubs; reasoning is left out. */
export function contentText(content: unknown): string {
  return typeof content === "string" ? content : contentBlocks(content).join("\n");
}

export function contentBlocks(content: unknown): string[] {
  if (typeof content === "string") return [content];
  const blocks = isRow(content) ? [content] : asList(content);
  return blocks.flatMap((block) => (isRow(block) ? blockText(block) : asText(block)) ?? []);
}

function blockText(block: Row): string | undefined {
  return isReasoning(block) ? undefined : (asText(block.text) ?? mediaStub(block));
}

function isReasoning(block: Row): boolean {
  return block.thought === true || /^(?:reasoning|(?:redacted_)?thinking)$/.test(asText(block.type) ?? "");
}

/** Counts the blocks that `contentText` passes over, but for the kinds that the caller reads by itself. */
export function countBlocks(reading: Reading<unknown>, content: unknown, readByCaller?: RegExp): void {
  if (typeof content === "string") return;
  for (const given of Array.isArray(content) ? content : [content ?? ""]) {
    if (typeof given === "string") continue;
    const block = asRow(given);
    const kind = asText(block.type) ?? Object.keys(block).find((key) => key !== "thoughtSignature");
    if (readByCaller?.test(kind ?? "") || blockText(block) !== undefined) continue;
    const isEmpty = block.text === "" || (kind === undefined && isRow(given));
    if (isEmpty || isReasoning(block) || kind === "tool_reference") reading.omit();
    else reading.unknown(`block/${kind ?? typeof given}`);
  }
}

function mediaStub(block: Row): string | undefined {
  const kind = /image|audio|video|document|file/i.exec(asText(block.type) ?? "")?.[0];
  const media = asRow(block.source ?? block.inlineData ?? block.fileData ?? block);
  const mediaType = asText(media.media_type ?? media.mimeType ?? media.mime);
  if (kind === undefined && mediaType === undefined) return undefined;
  const label = kind?.toLowerCase() ?? mediaType?.split("/")[0];
  return mediaType === undefined ? `[${label} omitted]` : `[${label} omitted: ${mediaType}]`;
}

/** What stands between the first `<tag>` and its closing tag. */
export function taggedText(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.indexOf(`</${tag}>`, start);
  return start < 0 || end < 0 ? undefined : text.slice(start + tag.length + 2, end);
}

/** A harness's own message is all markup. A person who quotes some goes on to say something. */
export function endsInMarkup(text: string): boolean {
  return /<\/[\w-]+>$/.test(text.trimEnd().slice(-80));
}

/** Removes the elements that a harness put around a person's words. One that is never closed is theirs, and stays. */
export function withoutElements(text: string, isHarnessTag: (tag: string) => boolean): string {
  const opening = /<([a-z][\w-]{0,60})(?: [^<>]{0,500})?>/gi;
  const unclosed = new Set<string>();
  let kept = "";
  let from = 0;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const tag = match[1] ?? "";
    if (!isHarnessTag(tag) || unclosed.has(tag)) continue;
    const end = text.indexOf(`</${tag}>`, opening.lastIndex);
    if (end < 0) {
      unclosed.add(tag);
      if (unclosed.size > MAX_UNCLOSED_TAGS) break;
      continue;
    }
    kept += text.slice(from, match.index);
    from = opening.lastIndex = end + tag.length + 3;
  }
  return from === 0 ? text : (kept + text.slice(from)).trim();
}
