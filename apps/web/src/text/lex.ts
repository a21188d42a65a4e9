import { Lexer, type Token } from "marked";

const MAX_CHARS = 20_000;
const MAX_TABLE_CELLS = 10_000;
const MAX_DEPTH = 24;

/** Markdown's tokens, or null for a text that could hold up the tab, and is better shown as it is. */
export function lexMarkdown(text: string): Token[] | null {
  if (text.length > MAX_CHARS || mostTableCells(text) > MAX_TABLE_CELLS) return null;
  try {
    const tokens = Lexer.lex(text, { gfm: true, breaks: true });
    return nestsDeeperThan(MAX_DEPTH, tokens) ? null : tokens;
  } catch {
    // The lexer recurses, and runs out of stack on deep enough nesting.
    return null;
  }
}

/** Short rows are padded to the header's width, so a small text can make a huge table. */
function mostTableCells(text: string): number {
  const lines = text.split("\n");
  return lines.length * Math.max(...lines.map((line) => line.split("|").length));
}

function nestsDeeperThan(depth: number, tokens: Token[]): boolean {
  return tokens.some((token) => {
    const { tokens: inner, items } = token as { tokens?: Token[]; items?: Token[] };
    return depth === 0 || nestsDeeperThan(depth - 1, inner ?? items ?? []);
  });
}
