import type { Command } from "../../command.ts";
import { sessionChange } from "./session-change.ts";

export const command: Command = sessionChange("share", "Let the project's members see a private session", {
  visibility: "project",
});
