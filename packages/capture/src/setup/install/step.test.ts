import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { performAll, type InstallStep, writeInPlace } from "./step.ts";

const root = mkdtempSync(path.join(tmpdir(), "steps-"));
afterAll(() => rmSync(root, { recursive: true }));

function step(name: string, perform: (file: string) => void): InstallStep {
  const file = path.join(root, name);
  return { change: { path: file, holds: "hooks", action: "updated" }, perform: () => perform(file) };
}

test("a step that fails leaves every file as it was", () => {
  writeFileSync(path.join(root, "edited.json"), "mine");
  writeFileSync(path.join(root, "removed.sh"), "a script", { mode: 0o700 });
  mkdirSync(path.join(root, "skill"));

  const steps = [
    step("skill", (folder) => rmSync(folder, { recursive: true })),
    step("edited.json", (file) => writeInPlace(file, "mine and ours")),
    step("removed.sh", (file) => rmSync(file)),
    step("new/folder/made.json", (file) => writeInPlace(file, "ours")),
    step("half/made", (folder) => {
      writeInPlace(path.join(folder, "SKILL.md"), "ours");
      throw new Error("no space left on device");
    }),
  ];

  expect(() => performAll(steps)).toThrow("no space left");
  expect(readdirSync(root).sort()).toEqual(["edited.json", "removed.sh", "skill"]);
  expect(readFileSync(path.join(root, "edited.json"), "utf8")).toBe("mine");
  expect(statSync(path.join(root, "removed.sh")).mode & 0o777).toBe(0o700);
});
