import { cpSync, mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import path from "node:path";
import { useProduct } from "../support/product.ts";

const first = useProduct("embedded");
const second = useProduct("embedded");

test("a data folder may be a link, and serves one home folder at a time", async () => {
  const titles = async (product: typeof first) =>
    (await product.json(["list"])).sessions.map(({ title }: any) => title);
  const [store, disk] = [path.join(first.home, "store"), path.join(first.root, "another disk")];
  await first.json(["create", "--title", "one"]);
  await first.json(["daemon", "stop"]);
  cpSync(store, disk, { recursive: true });
  rmSync(store, { recursive: true });
  mkdirSync(second.home, { recursive: true });
  for (const { home } of [first, second]) symlinkSync(disk, path.join(home, "store"));

  await first.json(["create", "--title", "two"]);
  expect(await second.failure(["list"])).toMatchObject({ exit: 7, message: expect.stringContaining("another home") });
  process.kill((await first.json(["daemon", "status"])).pid, "SIGKILL");
  expect(await titles(second)).toEqual(["two", "one"]);

  await second.json(["daemon", "stop"]);
  renameSync(disk, `${disk}, unmounted`);
  expect((await first.failure(["list"])).message).toContain("which is missing");
});
