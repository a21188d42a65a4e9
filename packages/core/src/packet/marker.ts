// How a packet marks itself, so that it is not recorded again when it shows up in the next agent's transcript.

/** The first field of a JSON packet. Its last is `cursor`. */
export const JSON_MARK = { packet: "agent-continuity" } as const;

export interface PacketOrigin {
  session_id: string;
  branch_id: string;
}

/** Wraps the lines of a text packet. `label` is one or two ids. A blank line must be followed by a `## ` heading. */
export function markPacket(body: string, label: string): string {
  return `[agent-continuity packet ${label}]\n${body}\n[end of agent-continuity packet]\n`;
}

/** Marks other words of ours that go to an agent, so that they are never taken for the user's. */
export function markAsOurs(text: string): string {
  return markPacket(defuseMarks(text), "note");
}

/** The session and branch of the first `probe` or `resume` text packet in `text`. */
export function packetOrigin(text: string): PacketOrigin | null {
  const [, session_id, branch_id] = ORIGIN.exec(text) ?? [];
  return session_id && branch_id ? { session_id, branch_id } : null;
}

const ORIGIN = /\[agent-continuity packet (sess_[0-9a-f]{32}) (br_[0-9a-f]{32})\]/;
/** What lies between the words of JSON, also once it is indented, quoted, or escaped for JSON or HTML. */
const GAP = String.raw`(?:\\{1,8}(?:n|u0022)|&(?:amp;)?(?:quot|#34|#x22);|[\s\\":>]){1,24}`;
const TEXT_START = String.raw`\[agent-continuity packet(?: [\w\\]{1,60}){1,2}\]`;
const TEXT_END = String.raw`\[end of agent-continuity packet\\?\]`;
const JSON_START = String.raw`\{${GAP}packet${GAP}agent-continuity`;
const JSON_END = String.raw`cursor${GAP}cur_[\w-]{1,60}${GAP}\}`;
const MARK = new RegExp(`(?<start>${TEXT_START}|${JSON_START})|(?<textEnd>${TEXT_END})|${JSON_END}`, "g");
/** Where a packet that lost one of its marks must have ended, or begun. */
const PARAGRAPH_BREAK = /\n\r?\n(?!## )/g;

/** `text` without the packets in it, whole or truncated. Text with no packet is returned as it is. */
export function stripPackets(text: string): string {
  if (!text.includes("packet")) return text;
  let kept = "";
  let from = 0;
  let inside = false;
  for (const mark of text.matchAll(MARK)) {
    const before = text.slice(from, mark.index);
    if (mark.groups?.start) kept += inside ? afterFirstParagraph(before) : before;
    else if (!inside && mark.groups?.textEnd) kept += beforeLastParagraph(before);
    else if (!inside) continue;
    inside = mark.groups?.start !== undefined;
    from = mark.index + mark[0].length;
  }
  if (from === 0) return text;
  const rest = text.slice(from);
  return (kept + (inside ? afterFirstParagraph(rest) : rest)).trim();
}

/** Stored text on its way into a packet, with anything that would pass for a mark made plain. */
export function defuseMarks(text: string): string {
  return text.replace(MARK, (mark) => mark.replace(/[[{]/, "(").replace(/[\]}]/, ")"));
}

function afterFirstParagraph(text: string): string {
  const end = text.search(PARAGRAPH_BREAK);
  return end < 0 ? "" : text.slice(end);
}

function beforeLastParagraph(text: string): string {
  return text.slice(0, [...text.matchAll(PARAGRAPH_BREAK)].at(-1)?.index ?? 0);
}
