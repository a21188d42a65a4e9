// What `uninstall` cannot tell from the files themselves. A receipt holds none of the user's settings.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync } from "node:fs";
import path from "node:path";
import { writeDurably } from "@agent-continuity/home/durable-write";
import { privateFolder } from "@agent-continuity/home/paths";

export interface Receipt {
  /** A settings file's sections that were there, empty, before we added to them. */
  emptySections?: string[];
  /** The text of a settings file that had no settings, and what taking our part out makes of it. */
  blank?: { text: string; whenLeftWith: string };
  madeFolder?: true;
  /** A skill's file as we wrote it, which a later release may write differently. */
  sha256?: string;
}

/** By path. */
export type Receipts = Map<string, Receipt>;

const FILE = "install-receipts.json";

/** Without receipts, `uninstall` still takes our part out, but less neatly. */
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

/** Makes the folders above `file`, and notes which of them are new. */
export function makeFoldersFor(receipts: Receipts, file: string): void {
  for (let folder = path.dirname(file); !existsSync(folder); folder = path.dirname(folder)) {
    receipts.set(folder, { madeFolder: true });
  }
  mkdirSync(path.dirname(file), { recursive: true });
}

/** Removes the folders that we made for `file`, as far up as they are empty. */
export function removeFoldersFor(receipts: Receipts, file: string): void {
  const folder = path.dirname(file);
  if (!receipts.get(folder)?.madeFolder || readdirSync(folder).length > 0) return;
  rmdirSync(folder);
  receipts.delete(folder);
  removeFoldersFor(receipts, folder);
}
