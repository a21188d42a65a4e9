import type { Command } from "../../command.ts";
import { sessionChange } from "./session-change.ts";

export const command: Command = sessionChange("archive", "Put a session away, out of the list", { status: "archived" });
