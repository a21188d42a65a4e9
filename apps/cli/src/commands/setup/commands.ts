import type { CommandList } from "../../command.ts";

export const setupCommands: CommandList = {};
