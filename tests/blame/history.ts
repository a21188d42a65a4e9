// A history in which two people and their agents edit the same files, and `blame` is checked in a third clone.
import { execFileSync } from "node:child_process";
import { blameFile } from "@agent-continuity/cli/history/blame";
import type { User } from "@agent-continuity/store/testing/test-store";
import { Git } from "@agent-continuity/workspace/git";
import type { Clone, useClones } from "@agent-continuity/workspace/testing/clones";
import { Dice } from "../faults/dice.ts";
import { Agent } from "./agent.ts";
import { type File, functionText, type Line, linesOf, textOf, Workbench, written } from "./code.ts";
import { editByHand } from "./person.ts";

export interface Judged {
  stage: string;
  where: string;
  text: string;
  truth: Line["by"];
  verdict: "found" | "missed" | "rightly unknown" | "false claim";
}

const SESSIONS = 4;

export async function judgeBlame(seed: string, [alice, bob]: [User, User], clones: ReturnType<typeof useClones>) {
  const dice = new Dice(seed);
  // Everything happens within minutes, so the times of commits tell little.
  let clockMs = Date.parse("2025-03-10T09:00:00Z");
  const now = () => new Date((clockMs += dice.between(1, 5) * 1000)).toISOString();
  const git = (clone: Clone, ...args: string[]) => {
    const [date, name, email] = [now(), "Dev", "dev@example.com"];
    const env = { ...process.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
    execFileSync("git", ["-c", `user.name=${name}`, "-c", `user.email=${email}`, ...args], {
      cwd: clone.root,
      env,
      stdio: "pipe",
    });
  };
  const commit = (clone: Clone, ...options: string[]) => {
    git(clone, "add", "--all");
    git(clone, "commit", "--allow-empty", "--message", "Change things", ...options);
  };

  const typed = (count: number) => Array.from({ length: count }, () => written(functionText(dice), null));
  const [upper, middle, lower] = [typed(3), typed(2).flat(), typed(3)];
  const alone = (path: string): File => ({ path, head: [], blocks: typed(4), tail: [] });
  const alicesPart: File = { path: "src/shared.js", head: [...upper.flat(), ...middle], blocks: lower, tail: [] };
  const bobsPart: File = structuredClone({
    ...alicesPart,
    head: [],
    blocks: upper,
    tail: [...middle, ...lower.flat()],
  });
  const origin = clones.init("--bare");
  const alices = new Workbench(clones.cloneOf(origin), dice, now, [
    alicesPart,
    alone("src/cart.js"),
    alone("index.js"),
  ]);
  alices.save(...alices.files);
  commit(alices.clone);
  git(alices.clone, "push", "origin", "HEAD:main");
  const bobs = new Workbench(clones.cloneOf(origin), dice, now, [bobsPart]);

  async function session(bench: Workbench, user: User) {
    const agent = await Agent.start(bench, user, seed);
    for (let turns = dice.between(2, 3); turns > 0; turns--) {
      for (let edits = dice.between(0, 3); edits > 0; edits--) editByHand(bench);
      await agent.turn(() => editByHand(bench));
      if (dice.chance(40)) commit(bench.clone);
    }
    editByHand(bench);
  }

  const judged: Judged[] = [];
  async function judge(stage: string, clone: Clone, files: File[]) {
    for (const file of files) {
      const [lines, text] = [linesOf(file), clone.read(file.path)];
      expect(text).toBe(textOf(lines));
      const blame = await blameFile([bob], { git: new Git(clone.root), project: seed, path: file.path, text });
      for (const [index, { by: truth, text: line }] of lines.entries()) {
        const claim = blame.lines[index]!.written?.source;
        const isRight = claim?.session_id === truth?.session_id && claim?.position === truth?.position;
        const verdict = claim ? (isRight ? "found" : "false claim") : truth ? "missed" : "rightly unknown";
        judged.push({
          stage,
          where: `${seed} ${file.path}:${index + 1}`,
          text: line,
          truth,
          verdict,
        });
      }
    }
  }

  for (let count = 0; count < SESSIONS; count++) await session(alices, alice);
  await judge("uncommitted", alices.clone, alices.files);
  commit(alices.clone);

  // Another attempt on the same files, which is thrown away.
  const abandoned = new Workbench(clones.cloneOf(alices.clone), dice, now, structuredClone(alices.files));
  await session(abandoned, bob);
  await session(bobs, bob);
  commit(bobs.clone);
  git(bobs.clone, "push", "origin", "HEAD:main");

  git(alices.clone, "-c", "merge.directoryRenames=false", "pull", "--rebase", "origin", "main");
  alicesPart.head = [...bobsPart.blocks.flat(), ...middle];
  const all = [...alices.files, ...bobs.files.slice(1)];
  await judge("rebased", clones.cloneOf(alices.clone), all);

  // As `rebase --interactive` squashes, which keeps the time of the first commit.
  const [first = ""] = alices.clone.git("rev-list", "--reverse", "origin/main..").split("\n");
  git(alices.clone, "reset", "--soft", first);
  commit(alices.clone, "--amend");
  git(alices.clone, "push", "origin", "HEAD:main");
  await judge("squashed", clones.cloneOf(origin), all);
  return judged;
}
