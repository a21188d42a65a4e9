import { existsSync } from "node:fs";
import { ContinuityError } from "@agent-continuity/client/sdk";
import { checkReport, checkSnapshots, type Finding, readReport, REPORT_FILE } from "./findings.ts";
import { sitExam } from "./sitting.ts";

/** Sits the whole exam again, taking nothing from the directory, and then holds the directory against the result. */
export async function verify(directory: string): Promise<{ valid: boolean; findings: Finding[] }> {
  if (!existsSync(directory)) {
    throw new ContinuityError("not_found", `${directory} does not exist.`, { hint: "Run `campaign` first." });
  }
  const claimed = readReport(directory);
  if (claimed === null)
    return { valid: false, findings: [{ file: REPORT_FILE, problem: "It is missing, or is not JSON." }] };

  const { report, snapshots } = await sitExam();
  const findings = [...checkReport(claimed, report), ...checkSnapshots(directory, snapshots)];
  if (!report.passed) findings.push({ file: REPORT_FILE, problem: "The exam fails when it is run again." });
  return { valid: findings.length === 0, findings };
}
