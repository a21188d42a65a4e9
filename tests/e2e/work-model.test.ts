// Two people pass two tasks to and fro at random. The model is what each task's last agent left in its tree, read
// with plain git. WORK_SEED and WORK_STEPS choose another or a longer run.
import { readdirSync, rmSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { ClaudeConversation } from "@agent-continuity/tests/conversations";
import type { Product } from "@agent-continuity/tests/product";
import { describeWithPostgres } from "@agent-continuity/tests/services";
import { beginTask, everythingIn, takeUp, turn, workIn } from "@agent-continuity/tests/tasks";
import { useTeamServer } from "@agent-continuity/tests/team";
import { Clone, useClones } from "@agent-continuity/workspace/testing/clones";
import fc from "fast-check";

const SEED = Number(process.env.WORK_SEED ?? 1);
const STEPS = Number(process.env.WORK_STEPS ?? 14);

interface Person {
  name: string;
  product: Product;
  clone: Clone;
}

interface Window {
  person: Person;
  tree: Clone;
  branch: string | null;
  conversation: ClaudeConversation;
}

interface Task {
  id: string;
  branch: string;
  latest: ReturnType<typeof workIn>;
  window: Window;
  oldWindows: Window[];
}

describeWithPostgres("random work between two people", () => {
  const team = useTeamServer();
  const clones = useClones();
  const dice = fc.sample(fc.noBias(fc.nat()), { seed: SEED, numRuns: 40 * STEPS });
  const pick = <T>(choices: T[]) => choices[dice.pop()! % choices.length]!;
  const story: string[] = [];
  let serial = 0;

  const someFile = (tree: Clone) => pick(readdirSync(tree.root).filter((name) => name.endsWith(".js")));
  const commit = (tree: Clone) => tree.commit(`commit ${++serial}`, { [`c${serial}.js`]: `${serial}\n` });
  const EDITS: Record<string, (tree: Clone, task: Task) => unknown> = {
    edit: (tree) => tree.write({ [someFile(tree)]: `edit ${++serial}\n` }),
    create: (tree) => tree.write({ [`n${++serial}.js`]: `${serial}\n` }),
    replace: (tree) => {
      rmSync(tree.path(someFile(tree)));
      tree.write({ [`r${++serial}.js`]: `${serial}\n` });
    },
    stage: (tree) => tree.write({ [someFile(tree)]: `staged ${++serial}\n` }).git("add", "--all"),
    commit,
    amend: (tree) => {
      commit(tree);
      if (tree.git("rev-list", "--count", "HEAD", "--not", "--remotes") === "1") return;
      tree.git("reset", "--quiet", "--soft", "HEAD~2");
      commit(tree);
    },
    push: (tree, task) => {
      commit(tree);
      tree.git("push", "--quiet", "origin", `HEAD:refs/heads/${task.branch}-${serial}`);
    },
  };

  const isOpen = ({ tree, branch }: Window) => tree.repository.branch === branch;
  const treesOf = ({ clone }: Person) =>
    [...clone.git("worktree", "list", "--porcelain").matchAll(/^worktree (.+)/gm)].map(([, root]) => new Clone(root!));

  /** The person gets exactly the latest work, or is refused with nothing changed and a command that does work. */
  async function receive(person: Person, task: Task) {
    const { product, clone } = person;
    const before = treesOf(person).map(everythingIn);
    const check = (cwd: string) => expect(workIn(new Clone(cwd))).toEqual(task.latest);
    const worktree = ["--worktree", path.join(clones.folder(), "tree")];
    const afterRefusal = (error: Error) => {
      const [, folder] = /The work was not applied.*--worktree ([^"]+)"/.exec(error.message) ?? [];
      if (folder === undefined) throw error;
      story.push("  refused");
      expect(treesOf(person).map(everythingIn)).toEqual(before);
      return takeUp(product, clone.root, [task.id, "--worktree", folder], check);
    };
    const how = pick([["--apply"], ["--apply"], ["--apply"], worktree]);
    const taken = await takeUp(product, clone.root, [task.id, ...how], check).catch(afterRefusal);
    const tree = new Clone(taken.cwd);
    expect([task.branch, null]).toContain(tree.repository.branch);
    task.oldWindows.push(task.window);
    task.window = { person, tree, branch: tree.repository.branch, conversation: taken.conversation };
  }

  async function edit(task: Task) {
    if (!isOpen(task.window)) await receive(task.window.person, task);
    const { tree, conversation } = task.window;
    const edits = [pick(Object.keys(EDITS)), pick(Object.keys(EDITS))];
    story.push(`  ${edits.join(", ")}`);
    await turn(conversation, `Step ${++serial}`, () => edits.forEach((name) => EDITS[name]!(tree, task)));
    task.latest = workIn(tree);
  }

  function switchAway(clone: Clone) {
    clone.git("stash", "--quiet", "--include-untracked");
    clone.git("switch", "--quiet", "main");
  }

  test(
    `seed ${SEED}`,
    async () => {
      const { origin, alice: hers, bob: his } = clones.team({ "a.js": "a\n", "b.js": "b\n" });
      const people: Person[] = [
        { name: "alice", product: await team.member("alice"), clone: hers },
        { name: "bob", product: await team.member("bob"), clone: his },
      ];
      const tasks: Task[] = [];
      for (const person of people) {
        const { name, product, clone } = person;
        await product.text(["install", "claude", "--global"]);
        await product.text(["create", "--title", "The server has the project"], { cwd: clone.root });
        const branch = `feat/${name}`;
        clone.git("switch", "--quiet", "--create", branch);
        const { id, conversation } = await beginTask(product, clone.root, `Task of ${name}`, () =>
          EDITS.create!(clone, tasks[0]!),
        );
        tasks.push({
          id,
          branch,
          latest: workIn(clone),
          window: { person, tree: clone, branch, conversation },
          oldWindows: [],
        });
      }

      async function handOver(task: Task) {
        const from = task.window.person;
        const to = people.find((person) => person !== from)!;
        const said = await from.product.text(["handoff", task.id, "--to", to.name, "--format", "text"], {
          cwd: from.clone.root,
        });
        story.push(`  ${said.split("\n")[1]}`);
        const { tree, conversation } = task.window;
        if (isOpen(task.window) && pick([true, false])) {
          story.push("  the sender clears up, and asks a question");
          await sleep(15);
          tree.git("stash", "--quiet", ...pick([[], ["--include-untracked"]]));
          await turn(conversation, "What was done?");
        }
        await receive(to, task);
      }
      const upstream = clones.cloneOf(origin);
      const MOVES: Record<string, (task: Task) => unknown> = {
        edit,
        handOver,
        editAndHandOver: (task) => edit(task).then(() => handOver(task)),
        switchAway: (task) => switchAway(task.window.person.clone),
        askOldWindow: async (task) => {
          const old = task.oldWindows.filter(({ tree }) => tree.root !== task.window.tree.root);
          if (old.length > 0) await turn(pick(old).conversation, "What was done?");
        },
        rebaseOnUpstream: async (task) => {
          if (!isOpen(task.window)) return;
          upstream.commit("upstream", { [`u${++serial}.txt`]: "u\n" });
          upstream.git("push", "--quiet");
          const { tree, conversation } = task.window;
          await turn(conversation, "Rebase", () => {
            commit(tree);
            tree.git("pull", "--quiet", "--rebase", "origin", "main");
          });
          task.latest = workIn(tree);
        },
      };

      try {
        for (let step = 0; step < STEPS; step++) {
          const [task, move] = [pick(tasks), pick([...Object.keys(MOVES), "editAndHandOver"])];
          story.push(`${move}: ${task.branch}, with ${task.window.person.name} in ${task.window.tree.root}`);
          await MOVES[move]!(task);
        }
        for (const task of tasks) await handOver(task);
      } catch (error) {
        for (const { id, window } of tasks)
          story.push(await window.person.product.text(["work", "list", id, "--format", "text"]));
        console.error(story.join("\n"));
        throw error;
      }
      expect(tasks.map(({ window }) => workIn(window.tree))).toEqual(tasks.map(({ latest }) => latest));
    },
    30_000 * STEPS,
  );
});
