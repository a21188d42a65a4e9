import type { CommandList } from "../../command.ts";

export const maintenanceCommands: CommandList = {};
