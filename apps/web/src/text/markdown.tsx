// Markdown from tokens to elements. No HTML is ever parsed: what looks like it is shown as it was written.
import type { MarkedToken, Token, Tokens } from "marked";
import { type ComponentChild, type ComponentChildren, h, type VNode } from "preact";
import { useMemo } from "preact/hooks";
import { Diff } from "../diff/diff.tsx";
import { sketchedDiff } from "../diff/unified.ts";
import { Command } from "./command.tsx";
import { lexMarkdown } from "./lex.ts";
import { LongText } from "./long-text.tsx";
import { Marked } from "./marked.tsx";
import { WithCode } from "./with-code.tsx";

const SAFE_LINK = /^(?:https?:\/\/|mailto:)/i;
/** Such as `__init__.py`, or what lies between two globs. */
const CODE_NOT_EMPHASIS = /^(?:__\w+__$|\*+\/.*\/\*+$)/;
const WRAPPERS = { paragraph: "p", blockquote: "blockquote", list_item: "li", strong: "strong", em: "em", del: "del" };

export function Markdown({ text }: { text: string }): VNode {
  return useMemo(() => {
    const tokens = lexMarkdown(text);
    return <div class="markdown">{tokens ? elementsOf(tokens) : <Verbatim text={text} />}</div>;
  }, [text]);
}

/** Text as it was typed, with only `code` set apart. */
export function Verbatim({ text }: { text: string }): VNode {
  return (
    <LongText text={text}>
      {(part) => (
        <p class="verbatim">
          <WithCode text={part} />
        </p>
      )}
    </LongText>
  );
}

function elementsOf(tokens: Token[]): ComponentChild[] {
  return (tokens as MarkedToken[]).map(elementOf);
}

function elementOf(token: MarkedToken): ComponentChild {
  switch (token.type) {
    case "paragraph":
    case "blockquote":
    case "list_item":
      return h(WRAPPERS[token.type], null, elementsOf(token.tokens));
    case "strong":
    case "em":
    case "del":
      if (CODE_NOT_EMPHASIS.test(token.raw)) return <Marked text={token.raw} />;
      return h(WRAPPERS[token.type], null, elementsOf(token.tokens));
    case "heading":
      return h(token.depth <= 2 ? "h3" : "h4", null, elementsOf(token.tokens));
    case "text":
      return token.tokens ? elementsOf(token.tokens) : <Marked text={token.text} />;
    case "escape":
      return token.text;
    case "codespan":
      return (
        <code>
          <Command text={token.text} />
        </code>
      );
    case "code":
      return /^(?:diff|patch)$/.test(token.lang ?? "") ? (
        <Diff files={sketchedDiff(token.text)} />
      ) : (
        <pre>
          <Marked text={token.text} />
        </pre>
      );
    case "list":
      return token.ordered ? (
        <ol start={Number(token.start)}>{elementsOf(token.items)}</ol>
      ) : (
        <ul>{elementsOf(token.items)}</ul>
      );
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "link":
      return linkTo(token, elementsOf(token.tokens));
    case "image":
      // Loading it would tell its host who reads the session, and when.
      return linkTo(token, `[image: ${token.text || token.href}]`);
    case "table":
      return <Table table={token} />;
    case "html":
      return h(token.block ? "p" : "span", { class: "verbatim" }, <Marked text={token.raw.trimEnd()} />);
    case "br":
    case "hr":
      return h(token.type, null);
    case "space":
    case "def":
      return null;
  }
}

function linkTo({ href }: { href: string }, label: ComponentChildren): VNode {
  if (!SAFE_LINK.test(href)) return <span title={href}>{label}</span>;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer nofollow">
      {label}
    </a>
  );
}

function Table({ table }: { table: Tokens.Table }): VNode {
  const cellOf = ({ header, align, tokens }: Tokens.TableCell) =>
    h(header ? "th" : "td", { style: { textAlign: align ?? "start" } }, elementsOf(tokens));
  return (
    <table>
      <thead>
        <tr>{table.header.map(cellOf)}</tr>
      </thead>
      <tbody>
        {table.rows.map((row, index) => (
          <tr key={index}>{row.map(cellOf)}</tr>
        ))}
      </tbody>
    </table>
  );
}
