// Reads git's commits and trees, for a server that has no git. They come from a client, so any may be malformed.
import { cutText } from "../text/cut.ts";
import type { WorkCommit } from "../wire/work-diff.ts";

export interface TreeEntry {
  id: string;
  isFolder: boolean;
}

export interface ParsedCommit extends WorkCommit {
  tree: string;
  parents: string[];
}

const MESSAGE_CHARS = 4000;

export function parseCommit(id: string, data: Buffer): ParsedCommit {
  const [headers = "", ...paragraphs] = data.toString().split("\n\n");
  const parents = headers.match(/(?<=^parent )[0-9a-f]+$/gm) ?? [];
  const [, author = "", seconds] = /^author ([^<\n]*)<[^>\n]*> (\d{1,11}) /m.exec(headers) ?? [];
  return {
    id,
    tree: /^tree ([0-9a-f]+)$/m.exec(headers)?.[1] ?? "",
    parents,
    author: cutText(author.trim(), 200),
    at: seconds === undefined ? null : new Date(Number(seconds) * 1000).toISOString(),
    message: cutText(paragraphs.join("\n\n").trim(), MESSAGE_CHARS),
    is_merge: parents.length > 1,
  };
}

/** Each entry is a mode, a space, a name, a zero byte, and an id of the same length as the tree's own. */
export function parseTree(id: string, data: Buffer): Map<string, TreeEntry> {
  const entries = new Map<string, TreeEntry>();
  for (let offset = 0; offset < data.length;) {
    const space = data.indexOf(" ", offset);
    const zero = space < 0 ? -1 : data.indexOf(0, space);
    if (zero < 0) break;
    const isFolder = data.toString("latin1", offset, space) === "40000";
    offset = zero + 1 + id.length / 2;
    entries.set(data.toString("utf8", space + 1, zero), { id: data.toString("hex", zero + 1, offset), isFolder });
  }
  return entries;
}
