import type { Command } from "../../command.ts";
import { sessionChange } from "./session-change.ts";

export const command: Command = sessionChange("unshare", "Make a session private", { visibility: "private" });
