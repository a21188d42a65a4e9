// The embedded engine's data folder: made from the template, and tied to one Postgres version.
import { existsSync, readFileSync } from "node:fs";
import { mkdir, open, readFile, rename, rm } from "node:fs/promises";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { ContinuityError } from "@agent-continuity/core/errors";
import { syncPath } from "@agent-continuity/home/durable-write";
import { installedPath } from "@agent-continuity/home/installation";
import { parseTar } from "nanotar";

/** A release that raises this must convert the folders of earlier ones. */
export const POSTGRES_MAJOR = "19";

/** A freshly initialised data folder, as a tar archive. */
export async function readTemplate(): Promise<Uint8Array<ArrayBuffer>> {
  return gunzipSync(await readFile(installedPath("packages/store/dist/pglite-template.tar.gz")));
}

export async function prepareFolder(folder: string): Promise<void> {
  if (!existsSync(folder)) await createFolder(folder);
  // Given a folder without this file, PGlite would run initdb over whatever is left in it.
  const versionFile = path.join(folder, "PG_VERSION");
  const major = existsSync(versionFile) ? readFileSync(versionFile, "utf8").trim() : "";
  if (!/^\d+$/.test(major)) throw damagedFolder(folder, "its PG_VERSION file is missing or unreadable");
  if (major !== POSTGRES_MAJOR) {
    const message = `The store in ${folder} was made by Postgres ${major}, and this release embeds ${POSTGRES_MAJOR}.`;
    throw new ContinuityError("unreachable", message, { hint: "Use the release that made it, or a newer one." });
  }
}

export function damagedFolder(folder: string, reason: string): ContinuityError {
  return new ContinuityError("unreachable", `The store in ${folder} cannot be opened: ${reason}.`, {
    hint: "Check the disk's free space and the folder's permissions. If it is damaged, move it aside and restore a backup.",
  });
}

/** The folder gets its name only when whole, so a start that is cut short leaves nothing half made. */
async function createFolder(folder: string): Promise<void> {
  const draft = `${folder}.draft`;
  await rm(draft, { recursive: true, force: true });
  const entries = parseTar(await readTemplate());
  const folders = [
    draft,
    ...entries.filter(({ type }) => type === "directory").map(({ name }) => path.join(draft, name)),
  ];
  for (const each of folders) await mkdir(each, { recursive: true, mode: 0o700 });

  const files = entries.filter(({ type }) => type === "file").values();
  const writeRemaining = async () => {
    for (const { name, data } of files) await writeSynced(path.join(draft, name), data ?? "");
  };
  await Promise.all(Array.from({ length: 8 }, writeRemaining));
  folders.forEach(syncPath);
  await rename(draft, folder);
  syncPath(path.dirname(folder));
}

async function writeSynced(file: string, content: Uint8Array | string): Promise<void> {
  const handle = await open(file, "wx", 0o600);
  try {
    await handle.writeFile(content);
    await handle.sync();
  } finally {
    await handle.close();
  }
}
