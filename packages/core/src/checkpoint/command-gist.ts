import { cutText, ELLIPSIS } from "../text/cut.ts";

/** A here-document's opening, or a quoted word. */
const SCRIPT_START = /<<-? ?["']?([A-Za-z_]\w{0,30})["']?[^\n]{0,300}\n|\\.|["']/g;
/** Such as a whole PATH. */
const LONG_SETTING = /\b([A-Z_]{2,30}=)[^\s"';&|]{60,}/g;
const FIRST_LINE_CHARS = 70;

/**
 * A command line without the scripts and messages that it carries: each here-document or quoted text of several lines
 * keeps its first line only. What is left is what the command runs, and it is what a reader needs.
 */
export function gistOfCommand(command: string, cwd: string | null): string {
  const pattern = new RegExp(SCRIPT_START);
  const text = command.replaceAll("\\\n", " ").replace(LONG_SETTING, `$1${ELLIPSIS}`);
  let gist = "";
  let from = 0;
  for (let start = pattern.exec(text); start; start = pattern.exec(text)) {
    const [opening, tag] = start;
    if (opening.startsWith("\\")) continue;
    const end = tag ? text.indexOf(`\n${tag}`, pattern.lastIndex - 1) : closingQuote(text, opening, pattern.lastIndex);
    if (end < 0) break;
    const body = text.slice(pattern.lastIndex, end);
    gist += text.slice(from, pattern.lastIndex).trimEnd() + (tag ? "" : firstLineOf(body));
    from = tag ? end + 1 + tag.length : end;
    pattern.lastIndex = tag ? from : end + 1;
  }
  const lines = (gist + text.slice(from)).split("\n").map((line) => line.trim());
  return withoutCd(lines.filter((line) => line !== "" && !line.startsWith("#")).join("; "), cwd);
}

function closingQuote(text: string, quote: string, from: number): number {
  for (let index = from; index < text.length; index += 1) {
    if (text[index] === quote) return index;
    if (quote === '"' && text[index] === "\\") index += 1;
  }
  return -1;
}

function firstLineOf(body: string): string {
  if (!body.includes("\n")) return body;
  const [first = ""] = body
    .replace(/^\$\(cat <<.*/, "")
    .trimStart()
    .split("\n", 1);
  return cutText(first.replace(/["'\\]/g, ""), FIRST_LINE_CHARS).replace(/…?$/, ELLIPSIS);
}

function withoutCd(command: string, cwd: string | null): string {
  const prefix = [`cd ${cwd} && `, `cd ${cwd}; `, `cd "${cwd}" && `].find((each) => command.startsWith(each));
  return command.slice(prefix?.length ?? 0);
}
