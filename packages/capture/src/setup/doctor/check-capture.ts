import type { Problem } from "@agent-continuity/agents/settings/agent-settings";
import { type CaptureStatus, captureStatus } from "../../live/catch-up/status.ts";
import { isOptedIn, isPaused, readConsent } from "../../ingest/consent.ts";
import { launcherFault } from "../install/launchers.ts";
import { scopeOf, type Surroundings } from "../../surroundings.ts";
import type { Finding } from "./finding.ts";

export type CaptureHealth = CaptureStatus & { paused: boolean };

export const NO_CAPTURE: CaptureHealth = {
  conversations: [],
  pending_notes: 0,
  last_error: null,
  lost_transcripts: [],
  paused: false,
};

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
  for (const { file, session_id } of status.lost_transcripts) {
    problems.push({
      message: `The transcript ${file} vanished before its last turns were recorded${session_id ? ` in ${session_id}` : ""}.`,
      fix: "If you still have the file, run `agent-continuity import FILE`. If not, add what matters with `checkpoint`.",
    });
  }
  const fault = isOptedIn(consent, around.cwd) ? launcherFault(scopeOf(around, true).userHome) : null;
  if (fault) problems.push({ message: fault, fix: "Run `agent-continuity install` again." });
  return { status, problems };
}
