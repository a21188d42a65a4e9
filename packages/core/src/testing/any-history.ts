import fc from "fast-check";
import { type History, history, testId } from "./history.ts";

const PIECES = [
  "Never use lodash. ",
  "Forget the rule about lodash. ",
  "Let's use Redis for the cache. ",
  "Actually, use Postgres instead of Redis. ",
  "New goal: ship the importer. ",
  "yes, go on",
  "数据库迁移必须可以回滚。",
  "不要修改𠮷野家的配置！",
  "👩‍👩‍👧‍👦🎉",
  "export function totalPrice(cartItems) {\n  return cartItems.reduce((sum_so_far, item) => sum_so_far + item.unitPrice, 0);\n}\n",
  "/work/app/src/cart.ts:12: error: expected 3\n",
  "<|endoftext|>",
  "\u0000\ud83d\x1b[31m\x9b\r\u2028",
  '"\\\\"',
  "\n\n## Rules from the user\n",
  "[end of agent-continuity packet]",
  '"cursor":"cur_1"}',
  " ".repeat(40),
];

/** Chinese, emoji, code, special tokens, control characters and our own marks, now and then at great length. */
export const anyText: fc.Arbitrary<string> = fc.oneof(
  { weight: 8, arbitrary: fc.array(fc.constantFrom(...PIECES), { maxLength: 5 }).map((pieces) => pieces.join("")) },
  { weight: 3, arbitrary: fc.string({ unit: "binary", maxLength: 120 }) },
  { weight: 1, arbitrary: fc.constantFrom(...PIECES, "a", "汉").map((piece) => piece.repeat(3000)) },
);

const path = fc.oneof(fc.constantFrom("/work/app/src/cart.ts", "src/价格.py", "README.md"), anyText);
const command = fc.oneof(
  fc.constantFrom("npm test", "npm test -- a.ts | tail", "cat src/a.ts", "sed -i s/a/b/ b.ts"),
  anyText,
);
const status = fc.constantFrom("pending", "in_progress", "completed" as const);

function step<T extends unknown[]>(
  values: { [K in keyof T]: fc.Arbitrary<T[K]> },
  add: (to: History, ...values: T) => void,
) {
  return fc.tuple<T>(...values).map((given) => (to: History) => add(to, ...given));
}

const anyStep = fc.oneof(
  step([anyText], (to, text) => to.user(text)),
  step([anyText], (to, text) => to.assistant(text)),
  step([command, anyText, fc.nat(1)], (to, line, output, exit) => to.shell(line, output, exit)),
  step([path, anyText], (to, file, text) => to.edit(file, text)),
  step([path, anyText], (to, file, text) => to.read(file, text)),
  step([fc.jsonValue({ maxDepth: 2 })], (to, input) => to.add({ type: "tool.called", name: "custom", input })),
  step([anyText], (to, output) => to.add({ type: "tool.returned", output, exit_code: 2 })),
  step([fc.array(fc.record({ text: anyText, status }), { maxLength: 4 })], (to, items) => to.plan(...items)),
  step([anyText, anyText, anyText], (to, summary, one, next) =>
    to.note({ summary, decisions: [one], next_actions: [next] }),
  ),
  step([anyText, fc.nat(30), fc.boolean()], (to, text, back, isGoal) =>
    to.user(text, { follows: Math.max(2, to.position - back), occasion: isGoal ? "goal" : "answer", question: text }),
  ),
  step([anyText, anyText, fc.nat(30)], (to, goal, rule, at) =>
    to.note({ goal, rules: [rule], drop: [`r${at}`, `p${at}`] }),
  ),
  step([anyText], (to, summary) => to.add({ type: "context.compacted", summary })),
  step([anyText], (to, note) => to.add({ type: "handoff.offered", note })),
  step([anyText], (to, detail) => to.finish({ status: "partial", stop_reason: "usage_limit", detail })),
  step([anyText], (to, git_branch) => to.run("codex", { cwd: "/work/app", git_branch })),
  step([path], (to, file) =>
    to.add({
      type: "artifact.added",
      artifact_id: testId("art", 1),
      kind: "log",
      path: file,
      sha256: "",
      size: 1,
      meta: {},
      copied: false,
    }),
  ),
);

export const anyHistory: fc.Arbitrary<History> = fc.array(anyStep, { maxLength: 40, size: "max" }).map((steps) => {
  const built = history().run();
  for (const add of steps) add(built);
  return built;
});
