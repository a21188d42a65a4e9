// How a packet marks itself, so that it is not recorded again when it shows up in the next agent's transcript.

/** The first field of a JSON packet. Its last is `cursor`. */
export const JSON_MARK = { packet: "agent-continuity" } as const;

/** How the last line of a `probe` or `resume` text packet begins. */
export const MORE = "More: agent-continuity expand";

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
const MARK = new RegExp(`(?<text>${TEXT_START})|(?<json>${JSON_START})|(?<textEnd>${TEXT_END})|${JSON_END}`, "g");

/** People quote the marks too. A packet's own have these beside them, however it was quoted or escaped. */
const AFTER_TEXT_START = /^(?:\r?\n|\\{1,8}[rn]|&#|<br| (?:# |Last run:|#N is))/;
const AFTER_JSON_START = new RegExp(`^${GAP},${GAP}(?:session_id|items)`);
const BEFORE_END = new RegExp(`${MORE} cur_[^\\n]{0,80}\\n[> ]{0,8}$`);
const OUR_LINE = /(?:^|\\n)[> ]{0,8}(?:## |#\d+ |- [#[]|\| |Last run: |#N is |More: agent)/m;
/** How far from a mark those are looked for. */
const NEAR_CHARS = 600;
/** Where a packet that lost one of its marks must have ended, or begun. */
const PARAGRAPH_BREAK = /\n\r?\n(?!## )/g;

/** `text` without the packets in it, whole or truncated. Text with no packet is returned as it is. */
export function stripPackets(text: string): string {
  if (!text.includes("packet")) return text;
  const lastEnd = text.lastIndexOf("[end of agent-continuity packet");
  let kept = "";
  let from = 0;
  let inside = false;
  for (const { groups = {}, index, 0: mark } of text.matchAll(MARK)) {
    const before = text.slice(from, index);
    const after = text.slice(index + mark.length, index + mark.length + NEAR_CHARS);
    const starts = groups.text
      ? AFTER_TEXT_START.test(after) && (index < lastEnd || OUR_LINE.test(after))
      : groups.json !== undefined && AFTER_JSON_START.test(after);
    if (starts) kept += inside ? afterFirstParagraph(before) : before;
    else if (groups.text ?? groups.json) continue;
    else if (!inside && groups.textEnd && BEFORE_END.test(before.slice(-NEAR_CHARS))) kept += beforeOurLines(before);
    else if (!inside) continue;
    inside = starts;
    from = index + mark.length;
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

function beforeOurLines(text: string): string {
  const start = [...text.matchAll(PARAGRAPH_BREAK)].at(-1)?.index ?? 0;
  return text.slice(0, start + Math.max(0, text.slice(start).search(OUR_LINE)));
}
