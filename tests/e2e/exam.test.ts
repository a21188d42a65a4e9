import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { installedPath } from "@agent-continuity/home/installation";
import { checkReport, checkSnapshots, readReport } from "../../examples/learning-agent/src/exam/findings.ts";

const root = mkdtempSync(path.join(tmpdir(), "exam-test-"));
const read = (name: string) => readFileSync(path.join(root, name), "utf8");
let campaign: { code: unknown; output: any };

function exam(...args: string[]): Promise<{ code: unknown; output: any }> {
  const program = installedPath("examples/learning-agent/dist/exam.mjs");
  const env = { PATH: process.env.PATH, HOME: root, AGENT_CONTINUITY_TIMEOUT_MS: "120000" };
  return new Promise((resolve) => {
    execFile(process.execPath, [program, ...args], { cwd: root, env }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, output: stdout ? JSON.parse(stdout) : stderr }),
    );
  });
}

beforeAll(async () => void (campaign = await exam("campaign", "honest")));
afterAll(() => rmSync(root, { recursive: true }));

test("the restored agent matches the uninterrupted one in 52 of 52 steps, and the controls diverge", () => {
  expect(campaign).toMatchObject({ code: 0, output: { passed: true, steps_compared: 52, steps_matched: 52 } });
  const { saves, recovery, fork, controls } = JSON.parse(read("honest/report.json"));

  expect(saves.map((save: any) => [save.name, save.steps_matched, save.snapshot.terminal])).toEqual([
    ["turn-0", 12, false],
    ["turn-5", 16, false],
    ["turn-1", 12, false],
    ["turn-9", 12, false],
    ["turn-37", 0, true],
  ]);
  expect(saves[0].snapshot.size / 1e6).toBeCloseTo(1.6, 0);
  expect(recovery.steps[0].action).toBe("repair");
  expect(fork.steps_matched).toBe(12);
  expect(controls[0].steps.at(-1).differs_in).toContain("learned");
  expect(controls[1].steps.flatMap((step: any) => step.differs_in)).toContain("action");
});

test("a campaign needs a new directory", async () => {
  expect(await exam("campaign", "honest")).toEqual({ code: 2, output: expect.stringContaining("exists already") });
});

test("an honest campaign verifies", async () => {
  expect(await exam("verify", "honest")).toEqual({ code: 0, output: { valid: true, findings: [] } });
});

test("a directory with findings is not valid", async () => {
  const findings = [{ file: "report.json", problem: expect.stringContaining("missing") }];
  expect(await exam("verify", "honest/snapshots")).toEqual({ code: 6, output: { valid: false, findings } });
});

// The honest campaign stands in for one more sitting, which verifying it shows to be the same.
test("a doctored step, a missing snapshot, and one doctored together with its hash are all found", () => {
  cpSync(path.join(root, "honest"), path.join(root, "doctored"), { recursive: true });
  const report = JSON.parse(read("doctored/report.json"));
  const { snapshot } = report.saves[1];
  const forged = read(`doctored/${snapshot.file}`).replace("founder", "pretend");
  snapshot.sha256 = createHash("sha256").update(forged).digest("hex");
  report.saves[0].steps[3].reward += 1;
  writeFileSync(path.join(root, "doctored", snapshot.file), forged);
  writeFileSync(path.join(root, "doctored/report.json"), JSON.stringify(report));
  rmSync(path.join(root, "doctored/snapshots/fork.snapshot.json"));

  const honest = JSON.parse(read("honest/report.json"));
  const files: string[] = [...honest.saves, honest.recovery, honest.fork].map((sat) => sat.snapshot.file);
  const snapshots = new Map(files.map((file) => [file, { bytes: Buffer.from(read(`honest/${file}`)) }]));
  const doctored = path.join(root, "doctored");
  expect([...checkReport(readReport(doctored), honest), ...checkSnapshots(doctored, snapshots)]).toMatchObject([
    { file: "report.json", problem: expect.stringContaining("saves.0.steps.3.reward") },
    { file: "report.json", problem: expect.stringContaining("saves.1.snapshot.sha256") },
    { file: "snapshots/turn-5.snapshot.json", problem: expect.stringContaining("differs") },
    { file: "snapshots/fork.snapshot.json", problem: "It is missing." },
  ]);
});
