import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { ContinuityError, type Snapshot } from "@agent-continuity/client/sdk";
import { REPORT_FILE } from "./campaign.ts";
import { differences } from "./differences.ts";
import { type Report, sitExam } from "./sitting.ts";

export interface Finding {
  file: string;
  problem: string;
}

const MAX_REPORT_FINDINGS = 50;

/** Sits the whole exam again, taking nothing from the directory, and then holds the directory against the result. */
export async function verify(directory: string): Promise<{ valid: boolean; findings: Finding[] }> {
  if (!existsSync(directory)) {
    throw new ContinuityError("not_found", `${directory} does not exist.`, { hint: "Run `campaign` first." });
  }
  const { report, snapshots } = await sitExam();
  const findings = [...checkReport(directory, report), ...checkSnapshots(directory, snapshots)];
  if (!report.passed) findings.push({ file: REPORT_FILE, problem: "The exam fails when it is run again." });
  return { valid: findings.length === 0, findings };
}

function checkReport(directory: string, report: Report): Finding[] {
  let claimed: unknown;
  try {
    claimed = JSON.parse(readFileSync(path.join(directory, REPORT_FILE), "utf8").trimStart());
  } catch {
    return [{ file: REPORT_FILE, problem: "It is missing, or is not JSON." }];
  }
  return differences(report, claimed)
    .slice(0, MAX_REPORT_FINDINGS)
    .map(({ path: field, expected, found }) => ({
      file: REPORT_FILE,
      problem: `${field || "The report"} is ${brief(found)}, but running the exam gives ${brief(expected)}.`,
    }));
}

function brief(value: unknown): string {
  if (value === undefined) return "absent";
  if (typeof value === "object" && value !== null) return Array.isArray(value) ? "a list" : "an object";
  return JSON.stringify(value).slice(0, 80);
}

function checkSnapshots(directory: string, snapshots: Map<string, Snapshot>): Finding[] {
  const findings: Finding[] = [];
  for (const [file, { bytes }] of snapshots) {
    const found = attempt(() => readFileSync(path.join(directory, file)));
    if (!found) findings.push({ file, problem: "It is missing." });
    else if (!found.equals(bytes))
      findings.push({ file, problem: "It differs from the state rebuilt from the start." });
  }
  for (const name of attempt(() => readdirSync(path.join(directory, "snapshots"))) ?? []) {
    const file = `snapshots/${name}`;
    if (!snapshots.has(file) && !name.startsWith("."))
      findings.push({ file, problem: "The exam makes no such snapshot." });
  }
  return findings;
}

function attempt<Result>(read: () => Result): Result | null {
  try {
    return read();
  } catch {
    return null;
  }
}
