import { readdirSync, rmSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import path from "node:path";
import type { Client } from "@agent-continuity/client/client";
import { sha256Hex } from "@agent-continuity/core/log/chain";
import { ARCHIVE_PATHS } from "@agent-continuity/core/wire/archives";
import { draftPathFor, publishDraft } from "@agent-continuity/home/durable-write";
import { privateFolder } from "@agent-continuity/home/paths";

/**
 * A backup's name ends with its store's mark, so that one store's backups never push out another's. It goes by id, not
 * address: the empty store that replaces a lost one must not push out the backups that are to restore it.
 */
function nameEnding(storeId: string): string {
  return `-${sha256Hex(storeId).slice(0, 8)}.jsonl.gz`;
}

export function newBackupPath(home: string, storeId: string): string {
  const time = new Date().toISOString().replace(/[:.]/g, "-");
  return path.join(privateFolder(home, "backups"), time + nameEnding(storeId));
}

/** The file gets its name only once it is whole and synced. */
export async function saveBackup(client: Client, file: string): Promise<void> {
  const draft = draftPathFor(file);
  try {
    await writeFile(draft, "", { mode: 0o600, flag: "wx" });
    await writeFile(draft, (await client.stream({ method: "GET", path: ARCHIVE_PATHS.backup })).body);
    publishDraft(draft, file, { overwrite: false });
  } finally {
    rmSync(draft, { force: true });
  }
}

export function dropOldBackups(home: string, storeId: string, keep: number): string[] {
  const folder = privateFolder(home, "backups");
  const names = readdirSync(folder).filter((name) => name.endsWith(nameEnding(storeId)));
  const old = names
    .sort()
    .slice(0, -keep)
    .map((name) => path.join(folder, name));
  for (const file of old) rmSync(file, { force: true });
  return old;
}
