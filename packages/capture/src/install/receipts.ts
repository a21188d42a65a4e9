// What `uninstall` cannot tell from the files themselves. A receipt holds none of the user's settings.
import { readdirSync, readFileSync, rmdirSync } from "node:fs";
import path from "node:path";
import { writeDurably } from "@agent-continuity/home/durable-write";
import { privateFolder } from "@agent-continuity/home/paths";
import { nearestFolder } from "./step.ts";

export interface Receipt {
  /** A settings file's sections that were there, empty, before we added to them. */
  emptySections?: string[];
  /** The text of a settings file that had no settings, and what taking our part out makes of it. */
  blank?: { text: string; whenLeftWith: string };
  /** A folder that was there, empty. */
  emptyFolder?: true;
  /** A skill's file as we wrote it, which a later release may write differently. */
  sha256?: string;
}

/** By path. */
export type Receipts = Map<string, Receipt>;

const FILE = "install-receipts.json";

/** Without receipts, `uninstall` only tidies away a little more. */
export function readReceipts(home: string): Receipts {
  try {
    return new Map(Object.entries(JSON.parse(readFileSync(path.join(home, FILE), "utf8")) as Record<string, Receipt>));
  } catch {
    return new Map();
  }
}

export function saveReceipts(home: string, receipts: Receipts): void {
  writeDurably(path.join(privateFolder(home), FILE), `${JSON.stringify(Object.fromEntries(receipts), null, 2)}\n`);
}

/** Call it before making `file`. */
export function noteEmptyFolder(receipts: Receipts, file: string): void {
  const folder = nearestFolder(file);
  if (readdirSync(folder).length === 0) receipts.set(folder, { emptyFolder: true });
}

/** Removes the folders that removing `file` left empty, except one that was empty before we came. */
export function removeEmptiedFolders(receipts: Receipts, file: string): void {
  try {
    for (let folder = path.dirname(file); !receipts.get(folder)?.emptyFolder; folder = path.dirname(folder)) {
      rmdirSync(folder);
    }
  } catch {
    // The first folder that holds something else stays, and so do those above it.
  }
}
