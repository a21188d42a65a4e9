import { forTerminal } from "@agent-continuity/core/text/terminal";
import { Lexer, type MarkedToken, type Token } from "marked";

/** A title is often the start of a request, and so Markdown. Marks that may as well be code or a glob stay. */
export function plainTitle(title: string): string {
  return wordsOf(Lexer.lexInline(forTerminal(title).replace(/^#{1,6} +(?=\S)/, "")));
}

function wordsOf(tokens: Token[]): string {
  return (tokens as MarkedToken[])
    .map((token) => {
      if (token.type === "codespan") return token.text;
      const isBold = token.type === "strong" && /^\*\*[\p{L}`[]/u.test(token.raw);
      const isLink = token.type === "link" && /^\[.+\]\(https?:/.test(token.raw);
      return isBold || isLink ? wordsOf(token.tokens) : token.raw;
    })
    .join("");
}
