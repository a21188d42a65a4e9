import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { boxProfile, capture } from "@agent-continuity/snapshot/testing/box";
import { loadFromFile, saveToFile } from "./files.ts";
import { fingerprintSource } from "./fingerprint.ts";

let folder: string;
beforeEach(() => void (folder = mkdtempSync(path.join(tmpdir(), "snapshot-files-"))));
afterEach(() => rmSync(folder, { recursive: true }));

const failsWith = (code: string) => expect.objectContaining({ code });

test("a saved file is private, loads with its hash only, and is never overwritten", () => {
  const file = path.join(folder, "a.snapshot");
  const sha256 = saveToFile(file, capture("first"));

  expect(() => saveToFile(file, capture("second"))).toThrow(failsWith("conflict"));
  expect(() => loadFromFile(boxProfile, file, capture("second").sha256)).toThrow(failsWith("integrity_failure"));
  expect(loadFromFile(boxProfile, file, sha256).state.content).toBe("first");
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readdirSync(folder)).toEqual(["a.snapshot"]);
});

test("a missing file or folder gets a clear error", () => {
  const file = path.join(folder, "missing/a.snapshot");
  expect(() => saveToFile(file, capture(1))).toThrow(/cannot be written \(ENOENT\)/);
  expect(() => loadFromFile(boxProfile, file, capture(1).sha256)).toThrow(failsWith("not_found"));
});

test("a fingerprint follows the text of the source, not how it was saved", () => {
  const fingerprint = (...contents: (string | Buffer)[]) =>
    fingerprintSource(
      contents.map((content, index) => {
        writeFileSync(path.join(folder, `${index}.ts`), content);
        return path.join(folder, `${index}.ts`);
      }),
    );

  expect(fingerprint("b\r\n", Buffer.from("\ufeffa\n", "utf16le"))).toBe(fingerprint("a\n", "b\n"));
  expect(fingerprint("a\n", "c\n")).not.toBe(fingerprint("a\n", "b\n"));
});
