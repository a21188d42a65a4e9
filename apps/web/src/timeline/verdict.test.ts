import { verdictOf } from "./verdict.ts";

test.each([
  ["go test ./...", "--- FAIL: TestTotal", null, "reports a failure"],
  ["npm test | tail", "Tests: 2 failed", 0, "reports a failure"],
  ["npm test", "Running…", null, "no exit code"],
  ["npm test", "12 passed", null, undefined],
  ["npm test", "logged on purpose:\nFAIL", 0, undefined],
  ["cat old.log", "FAIL", null, undefined],
  ["ls missing", "", 2, "exit 2"],
])("%j printing %j with the exit code %j: %s", (command, output, exit_code, text) => {
  expect(verdictOf({ output, exit_code } as any, { kind: "shell", command })?.text).toBe(text);
});
