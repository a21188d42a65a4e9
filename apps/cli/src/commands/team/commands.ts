import type { CommandList } from "../../command.ts";

export const teamCommands: CommandList = {};
