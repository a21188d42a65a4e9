import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { daemonAddress, latestGeneration, ownerSocket } from "@agent-continuity/home/daemon-address";
import { privateFolder } from "@agent-continuity/home/paths";
import { takeOwnerLock } from "./owner-lock.ts";

const scratch = mkdtempSync(path.join(tmpdir(), "lock-"));
const newAddress = () => daemonAddress(mkdtempSync(path.join(scratch, "home-")), undefined);

async function race(address: ReturnType<typeof newAddress>) {
  const locks = await Promise.all(
    Array.from({ length: 20 }, () => takeOwnerLock(address, (visitor) => visitor.destroy())),
  );
  return locks.filter((lock) => lock !== null);
}

afterAll(() => rmSync(scratch, { recursive: true }));

test("one of many wins, and keeps out all who come later", async () => {
  const address = newAddress();
  expect(await race(address)).toHaveLength(1);
  expect(await race(address)).toHaveLength(0);
});

test("an owner that is gone is succeeded by exactly one", async () => {
  const address = newAddress();
  privateFolder(address.folder);
  writeFileSync(ownerSocket(address, 9), "");

  expect(await race(address)).toHaveLength(1);
  expect(latestGeneration(address)).toBe(10);
});

test("a slow contender loses, though the name that it takes is free", async () => {
  const address = newAddress();
  const slow = takeOwnerLock(address, () => {});
  writeFileSync(ownerSocket(address, 3), "");

  expect(await slow).toBeNull();
});

test("an owner knows when its folder was deleted and another has taken its place", async () => {
  const address = newAddress();
  const [first] = await race(address);
  rmSync(address.folder, { recursive: true });
  const [second] = await race(address);

  expect([first!.isHeld(), second!.isHeld()]).toEqual([false, true]);
});
