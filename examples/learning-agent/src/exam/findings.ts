// Holds what a campaign's directory claims against what a sitting of the exam gave.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { differences } from "./differences.ts";

export const REPORT_FILE = "report.json";
const MAX_REPORT_FINDINGS = 50;

export interface Finding {
  file: string;
  problem: string;
}

/** Null when it is missing, or is not JSON. */
export function readReport(directory: string): unknown {
  return attempt(() => JSON.parse(readFileSync(path.join(directory, REPORT_FILE), "utf8").trimStart()));
}

export function checkReport(claimed: unknown, report: object): Finding[] {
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

export function checkSnapshots(directory: string, snapshots: Map<string, { bytes: Uint8Array }>): Finding[] {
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
