import type { CommandList } from "../../command.ts";

export const uiCommands: CommandList = { ui: () => import("./ui.ts") };
