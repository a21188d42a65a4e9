import { chatter, textOf, texts, viewOf } from "../packet/testing/packets.ts";
import { type History, history } from "../testing/history.ts";

const FIRST = "Add a CSV importer to the shop, with a preview";
const built = () => history().run().user(FIRST).edit("csv.ts").assistant("It imports.");
const goalOf = (task: History) => viewOf(task).goal?.text;

test.each([
  "Give the login page a dark theme like the shop has",
  "Dale a la página de inicio un tema oscuro como el de la tienda",
  "ログイン画面にもショップと同じダークテーマを追加してください",
  "给登录页面也加上和商店一样的深色主题",
])("a request opens a task once the agent works on it: %s", (request) => {
  const task = built().user(request);
  expect(goalOf(task)).toBe(FIRST);
  expect(viewOf(task.read("login.ts"))).toMatchObject({
    goal: { text: request },
    latest_request: { text: request },
    former_goal: { text: FIRST },
  });
});

test("a first errand gives way to what was then discussed and approved", () => {
  const task = history().run().user("switch to the phase 12 branch").shell("git switch p12").assistant("Done.");
  task.user("Would a cache speed up the search?").assistant("Yes: I would cache by query.").user("go ahead");
  expect(viewOf(task.edit("cache.ts"))).toMatchObject({
    goal: { text: "Would a cache speed up the search?" },
    in_reply_to: { text: "Yes: I would cache by query." },
  });
});

test.each<[string, (task: History) => History]>([
  [
    "a question that is only looked into",
    (task) => task.user("Where does the importer keep its temporary files?").read("a"),
  ],
  ["an errand", (task) => task.user("run the tests once more").shell("npm test")],
  ["a bare command", (task) => task.user("/commit").shell("git commit -m x", "[main 1234567] x")],
  ["a rule", (task) => task.user("Never write to the orders table from inside the importer.").edit("a")],
  ["a follow-up", (task) => task.user("It still drops the last row of every file that I try").edit("a")],
  ["words in mid-turn", (task) => task.read("a").user("Use the other parser, the one in the lib folder").edit("a")],
  ["a fault in its work", (task) => task.user("The new task is not showing in the list").edit("a")],
  [
    "a side question",
    (task) => task.user("Where does it keep its files?").read("a").assistant("In tmp.").user("ok, continue").edit("a"),
  ],
  ["any amount of talk", (task) => chatter(task, 200)],
])("the goal outlasts %s", (_, then) => {
  expect(goalOf(then(built()))).toBe(FIRST);
});

test.each([
  "what does the retry helper in the lib folder actually do",
  "Where is the limit on the file size set? I could not find it.",
  "Quick question: is the preview rendered on the server? Just curious.",
  "顺便问一下，这个项目的日志一般都写到哪个目录里面",
])("the goal outlasts a question in passing, and the work that goes on after it: %s", (question) => {
  const unedited = history().run().user("Fix the flaky login test").read("login.ts").assistant("It is a race.");
  for (const task of [built(), unedited]) {
    const goal = goalOf(task);
    expect(goalOf(task.user(question).read("a").assistant("Like so."))).toBe(goal);
    expect(goalOf(task.user("thanks, go on").edit("a"))).toBe(goal);
  }
});

test.each([
  "> shop@1.0.0 lint\n> eslint .\n\n/home/ann/shop/csv.ts\n  12:5  error  'row' is defined but unused  no-unused-vars",
  "src/csv.ts(12,5): error TS2322: Type 'string' was given where a number was wanted.",
  "shop/csv.py:12:5: F841 Local variable `row` was assigned and left unused",
  "FAIL src/csv.test.ts\n  the importer keeps the last row\n  Expected: 3\n  Received: 2",
  'Traceback (most recent call last):\n  File "csv.py", line 12, in load\nKeyError: 3',
])("pasted output belongs to the work in hand, unless it comes with an order: %s", (output) => {
  expect(goalOf(built().user(output).edit("csv.ts"))).toBe(FIRST);
  expect(goalOf(built().user(`Add a hook that runs before each commit and stops this:\n${output}`).edit("a"))).toMatch(
    /^Add a hook/,
  );
});

test("a question opens a task once files change for it", () => {
  const question = "why does the export page take a whole minute to load";
  expect(goalOf(built().user(question).read("a").assistant("A loop.").user("fix it").edit("a"))).toBe(question);
});

test("the answer to the agent's first question belongs to the task", () => {
  const task = history().run().user(FIRST).assistant("Which separator?");
  expect(goalOf(task.user("Semicolons between the fields, and commas inside of numbers").edit("a"))).toBe(FIRST);
});

test.each([
  "Forget the importer. Instead, fix the login page.",
  "New goal: fix the login page.",
  "换个任务：修复登录页面。",
])("a goal that is changed in so many words leaves the old plan behind: %s", (change) => {
  const view = viewOf(history().run().user(FIRST).plan({ text: "Write the parser" }).user(change));
  expect([view.goal?.text, view.plan, texts(view.earlier_plan)]).toEqual([change, undefined, ["Write the parser"]]);
});

test("a greeting is not the goal", () => {
  const view = viewOf(history().run().user("hi").assistant("Hello!").user("Fix the cart"));
  expect([view.goal?.text, view.former_goal]).toEqual(["Fix the cart", undefined]);
});

test("a plan that was never ticked off is not offered as still to do", () => {
  const task = history().run().user(FIRST).plan({ text: "Parse", status: "in_progress" }).assistant("All done.");
  expect(viewOf(task).next_actions.join()).not.toContain("Finish");
  task.user("Commit it.").assistant("Committed.").user("Open a pull request.").assistant("It is open.");
  expect(textOf(task)).toMatch(/^(?![^]*still to do)[^]*never ticked off.*\n- \[p4\] Parse/);
});

test("what was stored late counts at its true place", () => {
  const task = built()
    .plan({ text: "Test" })
    .shell("npm test", "", 1)
    .user("You can use lodash now.")
    .assistant("Good.")
    .finish();
  task.user("Never use lodash. Never drop a row.", { follows: 5, occasion: "mid_turn" });
  task.add({ type: "plan.updated", mode: "replace", items: [{ text: "Old" }], follows: task.position });
  task.add({ type: "tool.called", name: "sh", input: { command: "npm test" }, follows: 5 });
  task.add({ type: "tool.returned", output: "", exit_code: 0, follows: task.position });
  const view = viewOf(task);
  expect(view).toMatchObject({
    latest_request: { text: "You can use lodash now." },
    rules: [{ text: "Never drop a row." }],
    plan: [{ text: "Test" }],
    failures: [{ text: "npm test" }],
    last_run: { status: "completed" },
  });
  expect(textOf(task)).toMatch(/#13 user:[^]*#6 agent:/);
});

test("another agent's brief stays, though it is no request", () => {
  const brief = `Task from another thread: ${"Move the orders to the new table. ".repeat(8)}`.trim();
  const view = viewOf(chatter(history().run().assistant(brief), 80));
  expect([view.opening?.text, view.goal?.position]).toEqual([brief, 4]);
});

test("a plan that the user approved stands beside the request, and not in its place", () => {
  const task = history().run().user(FIRST).read("a").add({ type: "plan.approved", text: "1. Parse\n2. Never block" });
  expect(viewOf(task.edit("a"))).toMatchObject({
    goal: { text: FIRST },
    approved_plan: { text: "1. Parse\n2. Never block" },
  });
});

test("a no outlasts the talk, with the question that it answered", () => {
  const task = chatter(built().assistant("Shall I turn the cache off?").user("no"), 200);
  expect(textOf(task)).toContain('(asked "Shall I turn the cache off?") no');
});

test.each([
  "算了，导入先不做了。线上登录接口一直报错，先把这个修好。",
  "Never mind the preview. The login is broken in production, so repair that first.",
  "Olvida la vista previa. El login no funciona en producción, arregla eso primero.",
])("a request that sets the work aside opens a task, though it reports a fault: %s", (request) => {
  expect(goalOf(built().user(request).edit("login.ts"))).toBe(request);
});

test.each([
  "算了，还是用原来的写法",
  "Sigue fallando, al recargar vuelve a dar error",
  "La vista previa no aparece nunca",
])("a remark on the work in hand opens none: %s", (remark) => {
  expect(goalOf(built().user(remark).edit("csv.ts"))).toBe(FIRST);
});

test("a slight goal comes with the request that led up to it", () => {
  const theme = "Should the login page get the same dark theme as the shop?";
  const task = chatter(built().user(theme).edit("theme.css").assistant("Begun."), 30);
  task.user("is the contrast option useless?").assistant("Yes.").user("go ahead").edit("options.ts");
  expect(textOf(task, { tokens: 400 })).toContain(theme);
});
