import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { Daemon } from "../daemon.ts";
import { interleave, milliseconds, type Sample } from "../measure.ts";
import { type Group, ms, type Row } from "../report.ts";
import { Scratch } from "../scratch.ts";
import { nextText } from "../text.ts";
import { type Transcript, writeTranscript } from "../transcript.ts";

const NOBODY_LISTENING = { AGENT_CONTINUITY_URL: "http://127.0.0.1:1", AGENT_CONTINUITY_TOKEN: "none" };
/** Lets what a command set going in the background end before the next is timed. */
const REST_MS = 100;

export const processes: Group = async (scale) => {
  const scratch = new Scratch();
  execFileSync("git", ["init", "--quiet"], { cwd: scratch.root });
  const [small, large] = [writeTranscript(scratch.root, 1e6 * scale), writeTranscript(scratch.root, 70e6 * scale)];
  const [imported] = scratch.json<{ sessions: { session_id: string }[] }>(["import", small.file, large.file]).sessions;
  const session = imported?.session_id ?? "";
  const { run_id } = scratch.json<{ run_id: string }>(["begin-run", session, "--agent", "bench"]);
  await new Daemon(scratch).caughtUp();
  scratch.run(["install", "claude"]);

  const hook = ({ id, file }: Transcript, env = {}) => {
    const input = JSON.stringify({
      session_id: id,
      transcript_path: file,
      cwd: scratch.root,
      hook_event_name: "PostToolUse",
    });
    return () => scratch.run(["hook", "claude"], { input, env });
  };
  const against = async (atMost: number, commands: Record<string, () => unknown>): Promise<Row[]> => {
    const sides = Object.entries({ ...commands, node: () => scratch.node(["-e", "0"]) }).map(
      ([name, run]) => [name, rested(run)] as const,
    );
    const { node = NaN, ...times } = await interleave(Object.fromEntries(sides), { rounds: 31, warmUp: 10 });
    return Object.entries(times).map(([measure, time]) => ({
      measure,
      ours: ms(time),
      other: `\`node -e 0\` ${ms(node)}`,
      ratio: time / node,
      target: { atMost },
    }));
  };
  const rows = [
    ...(await against(2.5, {
      "`resume` as a whole process": () => scratch.run(["resume", session]),
      "`append-user` as a whole process": () => scratch.run(["append-user", run_id, "--text", nextText()]),
    })),
    ...(await against(1.6, {
      "A hook, with a 1 MB transcript": hook(small),
      "A hook, with a 70 MB transcript": hook(large),
      "A hook, with the server down": hook(small, NOBODY_LISTENING),
    })),
  ];
  scratch.close();
  return rows;
};

function rested(run: () => unknown): Sample {
  return async () => {
    await sleep(REST_MS);
    return milliseconds(run)();
  };
}
