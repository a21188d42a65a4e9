import { fileURLToPath } from "node:url";
import { buildOf } from "@agent-continuity/home/daemon-report";
import { isOutdated } from "./outdated.ts";

const path = fileURLToPath(import.meta.url);
const program = { path, build: buildOf(path) };

test.each([
  ["0.9.0", "0.10.0"],
  ["1.2.3", "2.0.0"],
  ["1.0.0-rc.1", "1.0.0"],
  ["1.0.0-rc.2", "1.0.0-rc.10"],
])("a daemon of %s is replaced by a client of %s, and never the other way", (older, newer) => {
  expect(isOutdated({ version: older, program }, newer)).toBe(true);
  expect(isOutdated({ version: newer, program }, older)).toBe(false);
});

test("a daemon of the same version stays, until its program is built again", () => {
  expect(isOutdated({ version: "1.0.0", program }, "1.0.0")).toBe(false);
  expect(isOutdated({ version: "1.0.0", program: { path, build: "earlier" } }, "1.0.0")).toBe(true);
});
