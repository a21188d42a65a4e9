import type { Command } from "../../command.ts";
import { sessionChange } from "./session-change.ts";

export const command: Command = sessionChange("complete", "Mark a session's task as done", { status: "completed" });
