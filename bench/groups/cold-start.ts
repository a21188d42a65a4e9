import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { Daemon } from "../daemon.ts";
import { interleave, milliseconds, type Sample } from "../measure.ts";
import { type Group, ms } from "../report.ts";
import { Scratch } from "../scratch.ts";
import { writeHistory } from "../working-day.ts";

export const coldStart: Group = async (scale) => {
  const scratch = new Scratch();
  execFileSync("git", ["init", "--quiet"], { cwd: scratch.root });
  const stopped =
    (args: string[]): Sample =>
    async () => {
      const time = await milliseconds(() => scratch.run(args))();
      // Work that is left over would fall to the next start.
      await new Daemon(scratch).caughtUp();
      scratch.run(["daemon", "stop"]);
      return time;
    };
  const { node, ...times } = await interleave(
    {
      list: stopped(["list"]),
      continuing() {
        const [file = ""] = writeHistory(scratch.root, scratch.root, { files: 1, bytes: 3e6 * scale });
        return stopped(["continue", "--with", "codex", "--dry-run"])().finally(() => rmSync(file));
      },
      node: milliseconds(() => scratch.node(["-e", "0"])),
    },
    { rounds: 5, warmUp: 1 },
  );
  scratch.close();

  const row = (measure: string, time: number, atMost: number) => ({
    measure,
    ours: ms(time),
    other: `\`node -e 0\` ${ms(node)}`,
    ratio: time / node,
    target: { atMost },
  });
  return [
    row("`list` with the daemon stopped", times.list, 25),
    row("`continue --dry-run` on an unrecorded 3 MB transcript, with the daemon stopped", times.continuing, 45),
  ];
};
