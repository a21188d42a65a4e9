// BLAME_SEEDS=FIRST-LAST measures other histories, and prints the figures.
import { groupBy } from "@agent-continuity/core/group-by";
import { TestStore } from "@agent-continuity/store/testing/test-store";
import { useClones } from "@agent-continuity/workspace/testing/clones";
import { type Judged, judgeBlame } from "./history.ts";

const [first = 1, last = first] = (process.env.BLAME_SEEDS ?? "1").split("-").map(Number);
const clones = useClones();
const t = new TestStore();
beforeAll(() => t.open("pglite"));
afterAll(() => t.close());

function score(lines: Judged[]) {
  const count = (verdict: Judged["verdict"]) => lines.filter((line) => line.verdict === verdict).length;
  const agents = lines.filter(({ truth }) => truth).length;
  return { agents, people: lines.length - agents, found: count("found") / agents, false: count("false claim") };
}

function scoresBy(lines: Judged[], nameOf: (line: Judged) => string) {
  return Object.fromEntries(groupBy(lines, (line) => [nameOf(line)]).map((own) => [nameOf(own[0]), score(own)]));
}

test(
  "through a rebase and a squash, blame makes no false claim and finds nine in ten of the agents' lines",
  async () => {
    const bob = await t.user("bob");
    const judged: Judged[] = [];
    for (let seed = first; seed <= last; seed++)
      judged.push(...(await judgeBlame(`history-${seed}`, [t.alice, bob], clones)));
    const stages = scoresBy(judged, ({ stage }) => stage);
    if (process.env.BLAME_SEEDS)
      console.table({ ...stages, ...scoresBy(judged, ({ truth }) => truth?.how ?? "typed") });

    expect(judged.filter(({ verdict }) => verdict === "false claim")).toEqual([]);
    for (const { found } of Object.values(stages)) expect(found).toBeGreaterThanOrEqual(0.9);
  },
  400_000 * (last - first + 1),
);
