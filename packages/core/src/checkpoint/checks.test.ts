import { texts, viewOf } from "../packet/testing/packets.ts";
import { history } from "../testing/history.ts";

const failing = (command: string, output = "") => history().run().user("Fix the build").shell(command, output, 1);

test("a failure keeps its telling lines, not its noise", () => {
  const output =
    "> jest\nPASS a.test.ts\nFAIL b.test.ts\n  Expected: 3\n  Received: 2\n    at run (b.test.ts:4:1)\nTime: 1 s";
  expect(viewOf(failing("npm test", output)).failures).toEqual([
    {
      id: "f5",
      source: "observed",
      position: 5,
      text: "npm test",
      exit_code: 1,
      output: "FAIL b.test.ts\nExpected: 3\nReceived: 2",
    },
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
  ["pnpm --filter a test", "pnpm --filter a build"],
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

test.each([
  ["git push origin main", "gh pr create --fill"],
  ["npm test", "bun test"],
])("%j is not asserted once %j has gone round it", (failed, passed) => {
  const view = viewOf(failing(failed).shell(passed));
  expect([view.failures, texts(view.earlier_failures)]).toEqual([undefined, [failed]]);
});

test.each([{ no_outcome: "refused" }, { is_error: true, output: "The user doesn't want to proceed." }] as const)(
  "a refusal is no failure, and stands until the call is allowed: %j",
  (result) => {
    const task = history().run().user("Commit").tool("Bash", { command: "git add ." }, result);
    const view = viewOf(task);
    expect([view.failures, texts(view.refused)]).toEqual([undefined, ["git add ."]]);
    expect(view.next_actions.join()).not.toContain("git add");
    expect(viewOf(task.shell("git add .")).refused).toBeUndefined();
  },
);

test.each(["timed_out", "cancelled", "background"] as const)("a call that is %s settles nothing", (no_outcome) => {
  const view = viewOf(failing("npm test").tool("Bash", { command: "npm test" }, { no_outcome, output: "3 passed" }));
  expect([texts(view.failures), view.last_passed]).toEqual([["npm test"], undefined]);
});

test("a command in the background counts when it ends", () => {
  const task = failing("npm test").tool("Bash", { command: "npm test" }, { no_outcome: "background" });
  task.add({ type: "tool.returned", call_id: "call_6", output: "", exit_code: 0 });
  expect(viewOf(task).failures).toBeUndefined();
});

test("the last check comes with its result, and with the others that no edit has outdated", () => {
  const task = history().run().shell("npm run build").edit("a.ts").shell("npm run lint");
  expect(viewOf(task.shell("npm test", "> jest\nTests: 9 passed\nTime: 1 s"))).toMatchObject({
    last_passed: { text: "npm test", output: "Tests: 9 passed" },
    also_passed: [{ text: "npm run lint" }],
  });
});

test("commits, pull requests and the git branch are taken from what git and its host report", () => {
  const task = history().run("claude", { git_branch: "main" }).shell("git checkout -b csv");
  expect(viewOf(task).last_run?.git_branch).toBe("csv");
  task
    .shell("git commit -m Draft", "[csv 1111111] Draft")
    .shell("git commit --amend -m Parse", "[csv 2222222] Parse\n 1 file changed")
    .shell('git commit -qm "Add a test"')
    .shell("cat notes.txt", "[csv 3333333] Not made\nhttps://example.test/a/b/pull/1")
    .shell("gh pr create --fill", "https://example.test/a/b/pull/2");
  const { commits, pull_requests } = viewOf(task);
  expect(texts(commits)).toEqual(["2222222 Parse", "Add a test"]);
  expect(texts(pull_requests)).toEqual(["https://example.test/a/b/pull/2"]);
});

test("what the agent made of a failure outlasts the failure", () => {
  const task = failing("npm test").assistant("The sandbox blocks the port, so tests need --no-net.").shell("npm test");
  for (let step = 0; step < 120; step += 1) task.assistant(`Step ${step}.`);
  expect(texts(viewOf(task).lessons)).toEqual(["The sandbox blocks the port, so tests need --no-net."]);
});

test("a failure keeps the line that gives its reason, and not what passing tests logged", () => {
  const output = "cache: failed to load\nPASS cache\nFAIL cart\nAssertionError: values differ:\n3 !== 2\nTime: 1 s";
  expect(viewOf(failing("npm test", output)).failures?.[0]?.output).toBe(
    "FAIL cart\nAssertionError: values differ:\n3 !== 2",
  );
});

test("the next step names a long command by its check", () => {
  const command = 'export TOOLS="$HOME/.tools" && . "$TOOLS/env.sh" && tools use 20 >/dev/null && npm test -- cart';
  expect(viewOf(failing(command)).next_actions).toContain("Fix what makes `… npm test -- cart` fail (#5).");
});

test("a question after a failure is no lesson", () => {
  expect(viewOf(failing("npm test").assistant("One test fails. Shall I stream the file?")).lessons).toBeUndefined();
});

test.each([{ no_outcome: "background" as const }, { exit_code: 0 }])(
  "a background check's failure counts though it was stored late, unless the check was run again (%j)",
  (first) => {
    const task = () => history().run().user("Fix it").tool("Bash", { command: "npm test" }, first).edit("a.ts");
    const end = { type: "tool.returned", call_id: "call_4", output: "", exit_code: 1, follows: 5 } as const;
    const { failures, last_passed } = viewOf(task().add(end));
    expect([failures, last_passed]).toMatchObject([[{ text: "npm test", edited_since: true }], undefined]);
    expect(viewOf(task().shell("npm test").add(end)).failures).toBeUndefined();
  },
);

test("a refusal is in doubt once the command has run in another folder, but not with other flags", () => {
  const task = history().run().tool("Bash", { command: "git -C ../b push --force 2>&1" }, { no_outcome: "refused" });
  expect(viewOf(task.shell("git push")).refused?.[0]).not.toHaveProperty("outdated_at");
  expect(viewOf(task.shell("git push --force")).refused).toMatchObject([{ outdated_at: 8 }]);
});
