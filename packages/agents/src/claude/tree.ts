// Rows form a tree, but walking it from a leaf loses parallel results. So rows are read in file order, and the tree
// is followed only to tell a rewind, and to keep apart the subagents that old versions wrote into their parent's file.
import { asText, type Row } from "../transcript/loose-json.ts";
import { recall, type Recent, remember } from "../transcript/recent.ts";

const MAX_PROMPT_PARENTS = 600;
const MAX_GAP_ROWS = 3;
const MAX_SIDECHAIN_ROWS = 128;

export interface Tree {
  /** The latest rows that gave no entry, and the one before them. */
  gap: string[];
  /** For the rows that lead up to each prompt, that prompt's key. */
  promptParents: Recent<string>;
  /** The prompt that the latest rows stand in place of. */
  abandoned?: string | undefined;
  subagents: Recent<string>;
}

export function emptyTree(): Tree {
  return { gap: [], promptParents: [], subagents: [] };
}

export function subagentOf(tree: Tree, row: Row, uuid: string): string {
  const subagent = asText(row.agentId) ?? recall(tree.subagents, asText(row.parentUuid)) ?? uuid;
  remember(tree.subagents, uuid, subagent, MAX_SIDECHAIN_ROWS);
  return subagent;
}

/** Call for each row of the main line, before its entries. */
export function enterRow(tree: Tree, row: Row): void {
  const parent = parentOf(row);
  if (parent !== undefined && parent !== tree.gap.at(-1)) tree.abandoned = recall(tree.promptParents, parent);
}

/** Call for a typed prompt. Returns the key of the earlier prompt that it replaces, if the user went back. */
export function enterPrompt(tree: Tree, row: Row, key: string): string | undefined {
  const parent = parentOf(row);
  const parents = parent === undefined || tree.gap.includes(parent) ? tree.gap : [parent];
  for (const uuid of parents) remember(tree.promptParents, uuid, key, MAX_PROMPT_PARENTS);
  return tree.abandoned === key ? undefined : tree.abandoned;
}

export function leaveRow(tree: Tree, row: Row, uuid: string, gaveEntries: boolean): void {
  const follows = parentOf(row) === tree.gap.at(-1);
  if (gaveEntries) tree.abandoned = undefined;
  if (gaveEntries || !follows) tree.gap = [];
  tree.gap.push(uuid);
  if (tree.gap.length > MAX_GAP_ROWS) tree.gap.splice(1, 1);
}

/** Only a typed prompt of a recent version can go back to the root: compactions and `/clear` have no parent either. */
function parentOf(row: Row): string | undefined {
  return row.parentUuid === null && "promptSource" in row ? "root" : asText(row.parentUuid);
}
