import type { Command } from "../../command.ts";
import { sessionChange } from "./session-change.ts";

export const command: Command = sessionChange("reopen", "Make a completed or archived session active again", {
  status: "active",
});
