import { rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { Problem } from "@agent-continuity/agents/settings/agent-settings";
import { draftPathFor } from "@agent-continuity/home/durable-write";
import { privateFolder } from "@agent-continuity/home/paths";
import { type CaptureStatus, captureStatus } from "../catch-up/status.ts";
import { isOptedIn, isPaused, readConsent } from "../consent.ts";
import { launcherFault } from "../install/launchers.ts";
import { scopeOf, type Surroundings } from "../install/surroundings.ts";
import { projectAt } from "../project.ts";
import type { Finding } from "./finding.ts";

export type CaptureHealth = CaptureStatus & { paused: boolean };

export const NO_CAPTURE: CaptureHealth = { conversations: [], pending_notes: 0, last_error: null, paused: false };

export function checkCapture(around: Surroundings): Finding<CaptureHealth> {
  const consent = readConsent(around.home);
  const status = { ...captureStatus(around.home), paused: isPaused(consent) };
  const problems: Problem[] = [];
  if (status.paused) problems.push({ message: "Capture is paused.", fix: "Run `agent-continuity capture resume`." });
  if (status.last_error) {
    const { at, message, hint } = status.last_error;
    const fix = hint && !hint.includes("doctor") ? hint : "Deal with the cause: capture catches up at the next hook.";
    problems.push({ message: `Capture failed at ${at}: ${message}`, fix });
  }
  const fault = isOptedIn(consent, around.cwd) ? launcherFault(scopeOf(around, true).userHome) : null;
  if (fault) problems.push({ message: fault, fix: "Run `agent-continuity install` again." });
  return { status, problems };
}

/** A hook that meets a full disk cannot even note its failure, so the folder is tried here. */
export function checkHome(home: string): Finding<null> {
  try {
    const probe = draftPathFor(path.join(privateFolder(home), "probe"));
    try {
      writeFileSync(probe, "probe");
    } finally {
      rmSync(probe, { force: true });
    }
    return { status: null, problems: [] };
  } catch (error) {
    const { message } = error as Error;
    const fix = "Free some space, or check its permissions. Inside an agent's sandbox, use the MCP tools.";
    return { status: null, problems: [{ message: `The home folder cannot be written: ${message}`, fix }] };
  }
}

export function checkProject({ home, cwd }: Surroundings): Finding<string | null> {
  return { status: projectAt(home, cwd), problems: [] };
}
