// Edits JSON with comments so that adding a member and removing it gives back the same bytes.
// jsonc-parser's own `modify` reformats the neighbouring lines, and drops comments beside what it removes.
import { createScanner, getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";

export type JsonPath = (string | number)[];

/** Throws a SyntaxError unless the text is an object, or holds nothing but comments. */
function rootOf(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split("\n").length;
    const words = printParseErrorCode(error.error).replace(/(?<=.)(?=[A-Z])/g, " ");
    throw new SyntaxError(`${words.toLowerCase()} on line ${line}`);
  }
  if (root && root.type !== "object") throw new SyntaxError("it is not a JSON object");
  return root;
}

function nodeAt(text: string, path: JsonPath): Node | undefined {
  return path.reduce<Node | undefined>((node, key) => node && childOf(node, key), rootOf(text));
}

function childOf({ type, children = [] }: Node, key: string | number): Node | undefined {
  if (typeof key === "number") return type === "array" ? children[key] : undefined;
  // Of two equal keys the last counts, as it does for the agent.
  return type === "object"
    ? children.findLast((member) => member.children?.[0]?.value === key)?.children?.[1]
    : undefined;
}

export function valueAt(text: string, path: JsonPath): unknown {
  const node = nodeAt(text, path);
  return node && getNodeValue(node);
}

/** Whether there is an object or a list at `path` with nothing in it, not even a comment. */
export function isEmptyAt(text: string, path: JsonPath): boolean {
  const node = nodeAt(text, path);
  return node !== undefined && /^[[{]\s*[\]}]$/.test(text.slice(node.offset, endOf(node)));
}

/** Adds a last member, and any containers above it. The path ends in a new key, or for a list in any number. */
export function withMember(text: string, path: JsonPath, value: unknown): string {
  const key = path.at(-1);
  const above = path.slice(0, -1);
  const container = nodeAt(text, above);
  if (key === undefined) return withRoot(text, value);
  if (container === undefined) return withMember(text, above, typeof key === "number" ? [value] : { [key]: value });
  if (container.type !== (typeof key === "number" ? "array" : "object")) {
    throw new SyntaxError(`"${above.join(".")}" is not ${typeof key === "number" ? "a list" : "an object"}`);
  }
  return appended(text, container, typeof key === "number" ? "" : `${JSON.stringify(key)}: `, value);
}

function withRoot(text: string, value: unknown): string {
  const root = `${JSON.stringify(value, null, 2)}\n`.replaceAll("\n", lineEndOf(text));
  return /(?:^|\n)$/.test(text) ? text + root : text + lineEndOf(text) + root;
}

function appended(text: string, container: Node, label: string, value: unknown): string {
  const last = container.children?.at(-1);
  const close = endOf(container) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const closesOnOwnLine = text.slice(at, close).includes("\n");
  const lineEnd = lineEndOf(text);
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const outer = indentAt(text, container.offset);

  let member = `${lineEnd}${label}${JSON.stringify(value, null, step).replaceAll("\n", lineEnd)}`;
  member = member.replaceAll(lineEnd, lineEnd + outer + step);
  if (last === undefined) return spliced(text, at, at, closesOnOwnLine ? member : member + lineEnd + outer);
  if (!closesOnOwnLine) member = ` ${label}${JSON.stringify(value)}`;
  if (commaAfter(text, last) !== null) return spliced(text, at, at, `${member},`);
  return spliced(spliced(text, at, at, member), endOf(last), endOf(last), ",");
}

export function withoutMember(text: string, path: JsonPath): string {
  const node = nodeAt(text, path);
  const member = node?.parent?.type === "property" ? node.parent : node;
  if (!member?.parent) return text;
  const siblings = member.parent.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const ownComma = commaAfter(text, member);
  const earlierComma = ownComma === null && previous ? commaAfter(text, previous) : null;

  let rest = ownComma === null ? text : spliced(text, ownComma, ownComma + 1);
  rest = spliced(rest, startWithSpace(rest, member), endOf(member));
  if (earlierComma !== null) rest = spliced(rest, earlierComma, earlierComma + 1);

  const inside = member.parent.offset + 1;
  return rest.slice(0, inside) + rest.slice(inside).replace(/^\s+(?=[\]}])/, "");
}

/** A member goes with the space before it, unless that would move what follows it into a comment on the line above. */
function startWithSpace(text: string, member: Node): number {
  const start = text.slice(0, member.offset).trimEnd().length;
  const startsLine = text.slice(start, member.offset).includes("\n");
  const endsLine = /^[ \t]*\r?\n/.test(text.slice(endOf(member)));
  return startsLine && !endsLine ? member.offset : start;
}

function commaAfter(text: string, node: Node): number | null {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : null;
}

/** In a file that mixes them, the last: that is where we add. */
export function lineEndOf(text: string): string {
  return text[text.lastIndexOf("\n") - 1] === "\r" ? "\r\n" : "\n";
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function spliced(text: string, start: number, end: number, inserted = ""): string {
  return text.slice(0, start) + inserted + text.slice(end);
}
