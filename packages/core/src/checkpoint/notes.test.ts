import { textOf, texts, viewOf } from "../packet/testing/packets.ts";
import { history } from "../testing/history.ts";
import { emptyCheckpoint, foldEvents } from "./fold.ts";
import { checkNote } from "./notes.ts";

const stated = () =>
  history()
    .run()
    .user("Tidy the shop")
    .note({
      goal: "Ship the todo list",
      rules: ["Never use lodash"],
      decisions: ["Use Postgres"],
      next_actions: ["Deploy to production"],
    });

test("no guess ends or rewrites what was stated, and at most puts it in doubt", () => {
  const task = stated()
    .assistant("I'll use SQLite instead of Postgres for the unit tests. I've updated the deploy script for production.")
    .user("New goal: fix the login page. You can use lodash now.")
    .edit("login.ts");
  for (let index = 0; index < 60; index += 1) task.user(`Never touch t${index}.`).assistant(`I decided on k${index}.`);
  const view = viewOf(task);
  expect(view.goal).toMatchObject({ id: "g4", text: "Ship the todo list", source: "stated" });
  expect(view.rules?.[0]).toMatchObject({ text: "Never use lodash", outdated_at: 6 });
  expect(view.decisions?.[0]).toMatchObject({ text: "Use Postgres", outdated_at: 5 });
  expect(texts(view.noted_actions)).toEqual(["Deploy to production"]);
  expect(textOf(task, { tokens: 600 })).toContain("[d4] noted: Use Postgres (perhaps outdated: see #5)");
});

test("each kind of item ends by its id", () => {
  const steps = [{ text: "Parse" }, { text: "Store" }, { text: "Announce" }];
  const task = stated()
    .plan(...steps)
    .shell("npm test", "", 1);
  task.add({ type: "handoff.offered", note: "Mind the BOM" });
  task.note({ drop: ["h8", "g4", "r4", "d4", "f7", "p5.2"], done: ["n4", "p5"] }).plan(...steps);
  const view = viewOf(task);
  expect(view).toMatchObject({ goal: { text: "Tidy the shop" }, plan: [{ id: "p5.1" }], done: [{ text: "Parse" }] });
  expect([view.rules, view.decisions, view.failures, view.noted_actions, view.handoff]).toEqual(
    Array(5).fill(undefined),
  );
});

test("an agent ends and replaces what an agent stated, and nothing that a person did", () => {
  const task = stated().note({ by: "agent", next_actions: ["Lint"], rules: ["Use tabs"] });
  const state = foldEvents(emptyCheckpoint(), task.events);
  const byAgent = { by: "agent" as const, decisions: [], next_actions: [] };
  expect(() => checkNote(state, { ...byAgent, drop: ["r5"] }, "sess_1")).not.toThrow();
  expect(() => checkNote(state, { ...byAgent, drop: ["r4"] }, "sess_1")).toThrow("A person stated r4");
  expect(() => checkNote(state, { ...byAgent, goal: "Other" }, "sess_1")).toThrow("A person stated g4");

  task.note({ by: "agent", goal: "Other", next_actions: ["Test"], drop: ["r4", "r5"] });
  expect(viewOf(task)).toMatchObject({
    goal: { id: "g4" },
    rules: [{ id: "r4" }],
    next_actions: ["Deploy to production", "Test"],
  });
});

test("an agent's own goal command is stated", () => {
  const task = history().run().user("Look around").user("Start in under 300 ms", { occasion: "goal" });
  task.edit("a.ts").assistant("Better.").user("Now also rename the module that loads the settings").edit("b.ts");
  expect(viewOf(task).goal).toMatchObject({ id: "g4", source: "stated" });
  task
    .shell("git commit", "[main 1234567] Rename")
    .assistant("Done.")
    .user("Give the login page a dark theme")
    .edit("c");
  expect(viewOf(task).goal).toMatchObject({ id: "g4", outdated_at: 14 });
});
