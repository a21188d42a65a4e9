import type { CommandList } from "../../command.ts";

export const serverCommands: CommandList = {};
