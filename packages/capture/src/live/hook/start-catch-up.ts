import { spawn } from "node:child_process";
import { installedPath } from "@agent-continuity/home/installation";
import { claim, passClaim } from "./claim.ts";
import { type Inbox, inboxOf, noteFiles, type StoreChoice } from "./inbox.ts";

/** Starts the inbox's catch-up process, unless it has one. That process holds nothing of the agent's open. */
export function startCatchUp(inbox: Inbox): void {
  if (!claim(inbox)) return;
  const program = installedPath("apps/cli/dist/catch-up.cjs");
  const child = spawn(process.execPath, [program, JSON.stringify(inbox)], {
    cwd: "/",
    detached: true,
    stdio: "ignore",
  });
  // If it could not start, the claim dies with this process, and the next hook tries again.
  child.on("error", () => undefined).unref();
  if (child.pid !== undefined) passClaim(inbox, child.pid);
}

/** Starts catching up on notes that an outage left behind. Otherwise they wait for the next hook. */
export function wakeCatchUp(choice: StoreChoice): void {
  const inbox = inboxOf(choice);
  if (noteFiles(inbox.folder).length > 0) startCatchUp(inbox);
}
