// The home folder's lock keeps out a second daemon of that home. A link or a mount lets other homes reach the same
// data folder, so it has a lock of its own inside it.
import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ContinuityError } from "@agent-continuity/core/errors";
import { embeddedStoreFolder, socketPlace } from "@agent-continuity/home/daemon-address";
import { prepareFolder } from "@agent-continuity/store/engines/pglite-folder";
import { type OwnerLock, takeOwnerLock } from "./owner-lock.ts";

/** A daemon that has lost its home folder needs half a second to notice. */
const ATTEMPTS = 8;
const PAUSE_MS = 250;

export interface DataFolder {
  /** Its path without links. */
  folder: string;
  lock: OwnerLock;
}

/** Makes the embedded store's folder if it is missing, and locks it. */
export async function claimDataFolder(home: string): Promise<DataFolder> {
  const named = embeddedStoreFolder(home);
  if (!existsSync(named) && lstatSync(named, { throwIfNoEntry: false })?.isSymbolicLink()) {
    throw new ContinuityError(
      "unreachable",
      `The store ${named} is a link to ${readlinkSync(named)}, which is missing.`,
      {
        hint: "Mount its disk, or remove the link to begin a new store.",
      },
    );
  }
  await prepareFolder(named);
  const folder = realpathSync(named);
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const lock = await takeOwnerLock(socketPlace(path.join(folder, "lock")), (visitor) => visitor.destroy());
    if (lock) return { folder, lock };
    await sleep(PAUSE_MS);
  }
  throw new ContinuityError("unreachable", `The store in ${folder} is in use by the daemon of another home folder.`, {
    hint: "Run `agent-continuity daemon stop` with that home, or share the whole home folder and not only store/.",
  });
}
