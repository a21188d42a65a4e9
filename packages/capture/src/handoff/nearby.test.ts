import { chooseSession } from "@agent-continuity/client/choose-session";
import { useClones } from "@agent-continuity/workspace/testing/clones";
import { nearnessTo, type PlacedTask, tasksNear } from "./nearby.ts";

const clones = useClones();
const { alice } = clones.team({ "packages/web/index.js": "", "packages/api/index.js": "" });
const beside = clones.folder();
alice.git("worktree", "add", "--quiet", "-b", "trial", beside);
const [web, api] = [alice.path("packages/web"), alice.path("packages/api")];

function chosen(cwd: string, ...tasks: [title: string, minutesAgo: number, more: Partial<PlacedTask>][]) {
  const candidates = tasks.map(([title, minutesAgo, more]) => {
    const updated_at = new Date(Date.UTC(2026, 0, 30) - minutesAgo * 60_000).toISOString();
    return { session_id: title, title, agent: "claude", stop_reason: null, handoff: null, updated_at, ...more };
  });
  return chooseSession(tasksNear(candidates, cwd), nearnessTo(cwd)).session.title;
}

const LIMIT = { stop_reason: "usage_limit" } as const;

test("a folder's own task comes before a neighbour's, however old, but not before one that waits above it", () => {
  expect(chosen(web, ["api", 0, { folder: api, ...LIMIT }], ["web", 3000, { folder: web }])).toBe("web");
  expect(chosen(web, ["top", 0, { folder: alice.root, ...LIMIT }], ["web", 5, { folder: web }])).toBe("top");
  expect(chosen(web, ["top", 0, { folder: alice.root }], ["web", 5, { folder: web }])).toBe("web");
  expect(chosen(web, ["api", 0, { folder: api }])).toBe("api");
});

test("another work tree's task is found from the main one, and a work tree keeps to its own", () => {
  const tasks = (more: object): Parameters<typeof chosen>[1][] => [
    ["trial", 5, { folder: beside, ...more }],
    ["top", 0, { folder: alice.root }],
  ];
  expect(chosen(alice.root, ...tasks(LIMIT))).toBe("trial");
  expect(chosen(alice.root, ...tasks({}))).toBe("top");
  expect(chosen(beside, ...tasks({}))).toBe("trial");
});

test("of tasks in hand, that of the git branch which is checked out", () => {
  const other: Parameters<typeof chosen>[1] = ["other", 0, { folder: alice.root, gitBranch: "feat/b" }];
  expect(chosen(alice.root, other, ["own", 20, { folder: alice.root, gitBranch: "main" }])).toBe("own");
  expect(chosen(alice.root, other, ["own", 600, { folder: alice.root, gitBranch: "main" }])).toBe("other");
});

test("a plugin's one-shot gives way to the person's conversation, even when the limit stopped it too", () => {
  expect(chosen(alice.root, ["one-shot", 0, { headless: true, ...LIMIT }], ["person", 30, {}])).toBe("person");
  expect(chosen(alice.root, ["script", 0, { headless: true }], ["person", 3000, {}])).toBe("script");
});
