import { cutMiddle, cutStart, cutText } from "../text/cut.ts";
import type { Items, Part } from "./parts.ts";

/** Cut, these would be wrong and not merely short. */
const NEVER_CUT = new Set<Part>(["status", "files_changed", "files_in_use", "artifacts", "code"]);
/** A long message often ends with its point. In less room than this, its start is worth more. */
const KEEP_END_FROM_CHARS = 400;
const KEEPS_ITS_END = new Set<Part>([
  "goal",
  "latest_request",
  "earlier_requests",
  "recent",
  "summary",
  "agent_summary",
  "handoff",
]);
/** What a command keeps of the room that it shares with its output. */
const COMMAND_SHARE = 0.45;

/** The characters of an item that can be cut. */
export function lengthOf<P extends Part>(part: P, item: Items[P]): number {
  const value: Items[Part] = item;
  if (NEVER_CUT.has(part)) return 0;
  if (typeof value === "string") return value.length;
  if ("age" in value) return value.detail?.length ?? 0;
  return ("text" in value ? value.text.length : 0) + outputOf(value).length;
}

export function shorten<P extends Part>(part: P, item: Items[P], chars: number): Items[P] {
  if (lengthOf(part, item) <= chars) return item;
  return shortened(part, item, chars) as Items[P];
}

function shortened(part: Part, item: Items[Part], chars: number): Items[Part] {
  if (typeof item === "string") return cutText(item, chars);
  if ("age" in item) return { ...item, detail: cutText(item.detail ?? "", chars) };
  if (!("text" in item)) return item;
  if (part === "in_reply_to") return { ...item, text: cutStart(item.text, chars) };

  const output = outputOf(item);
  const cut = KEEPS_ITS_END.has(part) && chars >= KEEP_END_FROM_CHARS ? cutMiddle : cutText;
  if (output === "") return { ...item, text: cut(item.text, chars) };
  const text = cutText(item.text, Math.max(chars - output.length, Math.ceil(chars * COMMAND_SHARE)));
  return { ...item, text, output: wholeLines(output, chars - text.length) };
}

function outputOf(item: object): string {
  return "output" in item && typeof item.output === "string" ? item.output : "";
}

/** Half a line of output tells little, so only the first is ever cut. */
function wholeLines(output: string, chars: number): string {
  const end = output.length <= chars ? output.length : output.lastIndexOf("\n", chars);
  return end > 0 ? output.slice(0, end) : cutText(output, chars);
}
