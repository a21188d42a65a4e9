import type { Quote } from "../checkpoint/quote.ts";
import { oneLine } from "../text/cut.ts";
import type { Items, Layout, Part } from "./parts.ts";

interface Said {
  part: Part;
  item: Items[Part];
}

/** For each part, the other parts that may quote words which it has quoted already. */
const EXTRACTS: Partial<Record<Part, Part[]>> = {
  goal: ["rules", "decisions"],
  latest_request: ["rules", "decisions"],
  rules: ["recent"],
  earlier_requests: ["decisions"],
  in_reply_to: ["decisions"],
  recent: ["decisions"],
};

/** Whether `other` would tell a reader nothing that `holder` does not. */
export function saysAllOf(holder: Said, other: Said, layout: Layout): boolean {
  if (!isQuote(holder.item) || !isQuote(other.item) || holder.item.position !== other.item.position) return false;
  if (holder.part === "recent" && other.part === "earlier_requests") return true;
  if (layout.partsStandAlone || !EXTRACTS[holder.part]?.includes(other.part)) return false;
  return oneLine(holder.item.text).includes(oneLine(other.item.text).replace(/^…|…$/g, ""));
}

function isQuote(item: Items[Part]): item is Items[Part] & Quote {
  return typeof item === "object" && "position" in item;
}
