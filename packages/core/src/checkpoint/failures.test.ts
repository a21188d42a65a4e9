import { texts, viewOf } from "../packet/testing/packets.ts";
import { history } from "../testing/history.ts";

const failing = (command: string, output = "") => history().run().user("Fix the build").shell(command, output, 1);

test("a failure keeps its telling lines, not its noise", () => {
  const output =
    "> jest\nPASS a.test.ts\nFAIL b.test.ts\n  Expected: 3\n  Received: 2\n    at run (b.test.ts:4:1)\nTime: 1 s";
  expect(viewOf(failing("npm test", output)).failures).toEqual([
    { position: 5, text: "npm test", exit_code: 1, output: "FAIL b.test.ts\nExpected: 3\nReceived: 2" },
  ]);
});

test("a runner's verdict outranks the errors that its tests logged", () => {
  const logs = Array.from({ length: 20 }, (_, index) => `[cache] Error: no entry ${index}`).join("\n");
  expect(viewOf(failing("npm test", `${logs}\nFAIL b.test.ts`)).failures).toMatchObject([{ output: "FAIL b.test.ts" }]);
});

test.each([
  ["npm test", "npm test"],
  ["npm test", "cd app && CI=1 npm run test 2>&1 | tail -5"],
  ["npm test -- cart.test.ts", "npm test"],
  ["pytest tests/test_a.py::test_b", "uv run pytest -x tests/"],
  ["gofmt -w . && go build ./... && go test ./internal/a", "go test ./..."],
  ["git push", "git push -u origin fix"],
  ['python3 -c "\nprint(\\"a;b\\")\n" && make check', "make check"],
])("%j is settled when %j passes", (failed, passed) => {
  expect(viewOf(failing(failed).shell(passed)).failures).toBeUndefined();
});

test.each([
  ["npm test", "npm run lint"],
  ["npm test", "npm test -- cart.test.ts"],
  ["go test ./...", "go test ./... -run TestOne"],
  ["pytest a.py", "pytest b.py"],
  ["node migrate.js", "node seed.js"],
  ["npm test", 'git commit -m "Mend it\n\nnpm test"'],
])("%j still fails after %j passes", (failed, passed) => {
  expect(texts(viewOf(failing(failed).shell(passed)).failures)).toEqual([failed]);
});

test("a command that fails again is listed once, as it failed last", () => {
  expect(viewOf(failing("npm test", "error: one").shell("npm test", "error: two", 1)).failures).toMatchObject([
    { output: "error: two" },
  ]);
});

test("a check that failed behind a pipe still counts, and takes back its earlier pass", () => {
  const view = viewOf(history().run().shell("npm test").shell("npm test | tail", "Tests: 2 failed, 9 passed", 0));
  expect([texts(view.failures), view.last_passed]).toEqual([["npm test | tail"], undefined]);
});

test("a command with no exit code settles nothing, unless it says that it passed", () => {
  expect(
    viewOf(failing("npm test").tool("Bash", { command: "npm test" }, { output: "9 passed" })).failures,
  ).toBeUndefined();
  expect(viewOf(failing("npm test").tool("Bash", { command: "npm test" })).failures).toHaveLength(1);
});

test.each([
  ["grep -rn legacy src", ""],
  ["npm test -- --fast", "error: unknown option '--fast'"],
  ["npm install", "The user doesn't want to proceed with this tool use."],
])("%j led nowhere, but broke nothing", (command, output) => {
  const view = viewOf(failing(command, output));
  expect([view.failures, view.dead_end?.text]).toEqual([undefined, command]);
});

test("a failure that the work has moved past is not called current", () => {
  const task = failing("npm test").edit("a.ts").shell("npm run lint");
  expect(texts(viewOf(task).failures)).toEqual(["npm test"]);
  const later = viewOf(task.user("Now write the release notes"));
  expect([later.failures, texts(later.earlier_failures)]).toEqual([undefined, ["npm test"]]);
});

test("a failure from before an edit is to be run again, not fixed", () => {
  expect(viewOf(failing("npm test")).next_actions).toContain("Fix what makes `npm test` fail (#5).");
  const edited = viewOf(failing("npm test").edit("a.ts"));
  expect(edited.failures).toMatchObject([{ edited_since: true }]);
  expect(edited.next_actions).toContain("Run `npm test` again: it failed (#5) before the latest edits.");
});
