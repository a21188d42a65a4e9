import { spawn } from "node:child_process";
import { installedPath } from "@agent-continuity/home/installation";
import { claim, passClaim } from "./claim.ts";
import { type Lane, laneOf, noteFiles, type StoreChoice } from "./inbox.ts";

/** Starts the lane's catch-up process, unless it has one. That process holds nothing of the agent's open. */
export function startCatchUp(lane: Lane): void {
  if (!claim(lane)) return;
  const program = installedPath("apps/cli/dist/catch-up.cjs");
  const child = spawn(process.execPath, [program, JSON.stringify(lane)], { cwd: "/", detached: true, stdio: "ignore" });
  // If it could not start, the claim dies with this process, and the next hook tries again.
  child.on("error", () => undefined).unref();
  if (child.pid !== undefined) passClaim(lane, child.pid);
}

/** Starts catching up on notes that an outage left behind. Otherwise they wait for the next hook. */
export function wakeCatchUp(choice: StoreChoice): void {
  const lane = laneOf(choice);
  if (noteFiles(lane.folder).length > 0) startCatchUp(lane);
}
