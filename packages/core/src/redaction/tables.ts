// Secrets whose name heads their column: in CSV, in a database's or a cloud's listing, in Markdown, and in an INSERT.
import { type Line, LINE_BREAK, linesFrom, TAB } from "./lines.ts";
import { classifyName, kindOf, SECRET_WORD, type SecretClass } from "./secret-names.ts";
import { isSecretValue, type Notation } from "./secret-values.ts";
import { endOfMatch, QUOTE, scan, type SecretSpan } from "./spans.ts";

interface Cell {
  start: number;
  text: string;
}

const BAR = /[|│┃]/g;
const SPACES = / {2,}/g;
const SEPARATORS = [BAR, new RegExp(TAB, "g"), /[,;](?! )/g, SPACES];
const HEADING = /^(?:[A-Za-z_][\w ./()-]{0,40})?$/;
const RULE = /^[\s|+:=\u2500-\u257f-]+$/;
const PADDING = new RegExp(`^\\s*${QUOTE}?`);
const END_PADDING = new RegExp(`${QUOTE}$`);

/** The end of a secret's name, where a cell could end too. */
const HEADING_END = new RegExp(
  String.raw`(?:${SECRET_WORD.source})\w{0,16}${QUOTE}?(?= ?[|│┃]|  |${TAB}|[,;]\S| ?${LINE_BREAK})`,
  "gi",
);
const MAX_HEADER_CHARS = 600;

export function findColumns(text: string, spans: SecretSpan[]): void {
  scan(HEADING_END, text, ({ index }) => {
    const headerStart = lineStartBefore(text, index);
    if (headerStart === undefined) return index + MAX_HEADER_CHARS;
    const rows = linesFrom(text, headerStart);
    const header: Line | undefined = rows.next().value;
    if (!header) return index + MAX_HEADER_CHARS;
    const separator = SEPARATORS.find((each) => header.content.trim().search(each) >= 0);
    const headings = separator ? cellsOf(header, separator).map((cell) => cell.text) : [];
    if (!separator || !headings.every((heading) => HEADING.test(heading))) return header.next;
    const classes = headings.map(classifyName);
    if (!classes.some(Boolean) || followsRow(text, headerStart, separator, headings.length)) return header.next;

    // Aligned code looks like a table too, and so does a list of names and values. There, a mere word is no password.
    let notation: Notation = separator === SPACES || separator === BAR || classes[0] ? "mention" : "setting";
    for (const row of rows) {
      if (RULE.test(row.content)) {
        notation = "setting";
        continue;
      }
      const cells = cellsOf(row, separator);
      if (cells.length !== headings.length) break;
      addCells(spans, cells, classes, notation);
    }
    return header.next;
  });
}

function addCells(spans: SecretSpan[], cells: Cell[], classes: (SecretClass | null)[], notation: Notation): void {
  cells.forEach(({ start, text }, column) => {
    const secretClass = classes[column];
    if (secretClass && isSecretValue(secretClass, notation, text)) {
      spans.push({ start, end: start + text.length, kind: kindOf(secretClass) });
    }
  });
}

/** Undefined in a line too long for a header. A table may also begin with the string that it is escaped in. */
function lineStartBefore(text: string, at: number): number | undefined {
  const from = Math.max(0, at - MAX_HEADER_CHARS);
  const before = text.slice(from, at);
  const start = Math.max(before.lastIndexOf("\n") + 1, endOfLast(before, "\\n"), endOfLast(before, '":"'));
  return start > 0 || from === 0 ? from + start : undefined;
}

function endOfLast(text: string, part: string): number {
  const at = text.lastIndexOf(part);
  return at < 0 ? 0 : at + part.length;
}

/** A row that says `password` heads nothing. This also has each table read only once. */
function followsRow(text: string, lineStart: number, separator: RegExp, columns: number): boolean {
  let start = lineStart;
  for (let rules = 0; rules < 2 && start > 0; rules++) {
    const lineEnd = start - (text[start - 1] === "\n" ? 1 : 2);
    const above = lineStartBefore(text, lineEnd);
    if (above === undefined) return true;
    const line: Line | undefined = linesFrom(text, above).next().value;
    if (!line) return false;
    if (!RULE.test(line.content)) return cellsOf(line, separator).length === columns;
    start = above;
  }
  return start > 0;
}

function cellsOf({ start, content }: Line, separator: RegExp): Cell[] {
  const row = content.trim();
  const rowStart = start + content.indexOf(row);
  const cells: Cell[] = [];
  let from = 0;
  let isQuoted = false;
  let counted = 0;
  const add = (to: number) => {
    const padding = PADDING.exec(row.slice(from, to))?.[0].length ?? 0;
    const text = row.slice(from + padding, to).trimEnd();
    cells.push({ start: rowStart + from + padding, text: text.replace(END_PADDING, "") });
  };
  scan(separator, row, ({ 0: found, index }) => {
    for (; counted < index; counted++) if (row[counted] === '"') isQuoted = !isQuoted;
    if (isQuoted && found === ",") return undefined;
    add(index);
    from = index + found.length;
    return undefined;
  });
  add(row.length);
  return cells;
}

const INSERT = /insert into [^\s(]{1,100} ?\(([^()]{1,600})\)[ \t]*\n?[ \t]*values/gi;
const ROW_START = new RegExp(String.raw`,?[ \t]*${LINE_BREAK}?[ \t]*\(`, "y");
const SQL_VALUE = /( *)(?:'([^'\n]{0,1024}(?:''[^'\n]{0,1024}){0,8})'|[^,()'\n]{0,100}(?:\([^()\n]{0,200}\))?) *[,)]/y;

export function findInsertedValues(text: string, spans: SecretSpan[]): void {
  scan(INSERT, text, ({ 0: lead, 1: columns = "", index }) => {
    const classes = columns.split(",").map((column) => classifyName(column.replace(/\W/g, "")));
    let at = index + lead.length;
    while (classes.some(Boolean) && endOfMatch(ROW_START, text, at) > at) {
      at = ROW_START.lastIndex;
      for (const secretClass of classes) {
        SQL_VALUE.lastIndex = at;
        const [found, space = "", value = ""] = SQL_VALUE.exec(text) ?? [];
        if (found === undefined) return at;
        addCells(spans, [{ start: at + space.length + 1, text: value }], [secretClass], "quoted");
        at += found.length;
      }
    }
    return at;
  });
}
