import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { branchState } from "@agent-continuity/capture/work/leases";
import { recordTurn } from "@agent-continuity/capture/work/record-work";
import { connect } from "@agent-continuity/client/client";
import { interleave, milliseconds } from "../measure.ts";
import { type Group, megabytes, ms } from "../report.ts";
import { Scratch } from "../scratch.ts";

/** A task with one large new file that never changes, and one line more at each turn, in the embedded store. */
export const work: Group = async (scale) => {
  const [turns, fileBytes] = [100 * scale, 50e6 * scale];
  const scratch = new Scratch();
  const home = path.join(scratch.root, ".agents/data/agent-continuity");
  const client = connect({ home, local: true });

  async function beginTask(name: string): Promise<() => Promise<void>> {
    const root = path.join(scratch.root, name);
    const identity = ["-c", "user.name=Dev", "-c", "user.email=dev@example.com"];
    const git = (...args: string[]) => execFileSync("git", [...identity, ...args], { cwd: root, env: scratch.env });
    mkdirSync(root);
    git("init", "--quiet");
    git("commit", "--quiet", "--allow-empty", "--message", name);
    writeFileSync(path.join(root, "demo.mp4"), randomBytes(fileBytes));
    writeFileSync(path.join(root, "notes.txt"), "");
    git("add", "--all");
    const state = await branchState(client, (await client.createSession({ title: name })).session_id);
    return () => {
      appendFileSync(path.join(root, "notes.txt"), "one more line\n");
      return recordTurn(client, state, root);
    };
  }

  /** With the daemon stopped, so that everything is on the disk. */
  function storeBytes(folder: string): number {
    scratch.run(["daemon", "stop"]);
    return 1024 * parseInt(execFileSync("du", ["-sk", path.join(home, "store", folder)], { encoding: "utf8" }));
  }

  const turnOfOld = await beginTask("old");
  const [tables, whole] = [storeBytes("base"), storeBytes("")];
  for (let turn = 0; turn < turns; turn++) await turnOfOld();
  const [tableGrowth, wholeGrowth] = [storeBytes("base") - tables, storeBytes("") - whole];

  // The first turn of the new task, which uploads the file, is the warm-up.
  const sides = { old: milliseconds(turnOfOld), young: milliseconds(await beginTask("young")) };
  const times = await interleave(sides, { rounds: 9, warmUp: 1 });
  scratch.close();
  const limit = 1.2 * fileBytes;
  const growthRow = (measure: string, bytes: number) => {
    return { measure, ours: megabytes(bytes), other: megabytes(limit), ratio: bytes / limit, target: { atMost: 1 } };
  };
  return [
    growthRow(`The tables' growth over ${turns} turns with an unchanged file of ${megabytes(fileBytes)}`, tableGrowth),
    growthRow("The same for the whole folder, with the write-ahead log", wholeGrowth),
    {
      measure: `Recording a turn after ${turns} turns`,
      ours: ms(times.old),
      other: `turns 2 to 10 ${ms(times.young)}`,
      ratio: times.old / times.young,
      target: { atMost: 1 },
    },
  ];
};
