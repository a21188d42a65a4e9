import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { ContinuityError, saveToFile } from "@agent-continuity/client/sdk";
import { REPORT_FILE } from "./findings.ts";
import { type Case, type Control, sitExam } from "./sitting.ts";

/** Sits the exam, leaves its report and snapshots in a new directory, and returns a summary. */
export async function campaign(directory: string): Promise<{ passed: boolean; [field: string]: unknown }> {
  claim(directory);
  const { report, snapshots } = await sitExam();
  for (const [file, snapshot] of snapshots) saveToFile(path.join(directory, file), snapshot);
  const reportFile = path.join(directory, REPORT_FILE);
  writeFileSync(reportFile, `${JSON.stringify(report, null, 2)}\n`, { flag: "wx" });
  return {
    passed: report.passed,
    steps_compared: report.steps_compared,
    steps_matched: report.steps_matched,
    saves: report.saves.map(summariseCase),
    recovery: summariseCase(report.recovery),
    fork: summariseCase(report.fork),
    controls: report.controls.map(summariseControl),
    report: reportFile,
  };
}

function claim(directory: string): void {
  const hint = "Name a directory that does not exist yet.";
  if (existsSync(directory)) throw new ContinuityError("invalid_input", `${directory} exists already.`, { hint });
  try {
    mkdirSync(path.join(directory, "snapshots"), { recursive: true });
  } catch (cause) {
    throw new ContinuityError("invalid_input", `${directory} cannot be made.`, { hint, cause });
  }
}

function summariseCase({ name, passed, steps_compared, steps_matched }: Case): object {
  return { name, passed, steps_compared, steps_matched };
}

function summariseControl({ name, passed, diverged_at_turn }: Control): object {
  return { name, passed, diverged_at_turn };
}
