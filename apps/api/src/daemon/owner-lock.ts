// Two processes on one PGlite folder silently lose rows, so exactly one may own it, whatever races or crashes.
// The lock is a listening socket, which the system frees when its process dies, and which no reused pid can fake.
import { once } from "node:events";
import { linkSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import path from "node:path";
import { latestGeneration, ownerSocket, type SocketPlace } from "@agent-continuity/home/daemon-address";
import { reachOwner } from "@agent-continuity/home/daemon-report";
import { privateFolder } from "@agent-continuity/home/paths";

export interface OwnerLock {
  /** False once the lock's file is gone, as when the home folder is deleted. Another daemon may then own the path. */
  isHeld(): boolean;
  /** Leaves a plain file in the socket's place, which keeps its number taken, and which any program can copy. */
  release(): void;
}

/** Takes the lock until this process ends. Null if another process has it. */
export async function takeOwnerLock(
  address: SocketPlace,
  onVisit: (socket: Socket) => void,
): Promise<OwnerLock | null> {
  privateFolder(address.folder);
  const previous = latestGeneration(address);
  const owner = await reachOwner(ownerSocket(address, previous));
  owner?.destroy();
  if (owner) return null;

  // Listening comes before the link, so an owner's name never refuses while its process lives.
  const ownName = path.join(address.socketFolder, `new.${Math.random().toString(36).slice(2, 12)}`);
  const server = createServer(onVisit).listen(ownName).unref();
  await once(server, "listening");

  const name = path.basename(ownerSocket(address, previous + 1));
  const file = path.join(address.folder, name);
  // Old names are removed, so a slow process may link one that has long been passed. Only the highest counts.
  const won = linkUnlessTaken(ownName, file) && latestGeneration(address) === previous + 1;
  rmSync(ownName, { force: true });
  if (!won) {
    server.close();
    return null;
  }

  removeEarlierOwners(address, name);
  const { ino } = statSync(file);
  return {
    isHeld: () => statSync(file, { throwIfNoEntry: false })?.ino === ino,
    release() {
      writeFileSync(ownName, "");
      renameSync(ownName, file);
    },
  };
}

function linkUnlessTaken(existing: string, name: string): boolean {
  try {
    linkSync(existing, name);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
}

function removeEarlierOwners({ folder }: SocketPlace, current: string): void {
  for (const name of readdirSync(folder)) {
    if (name.startsWith("owner.") && name !== current) rmSync(path.join(folder, name), { force: true });
  }
}
