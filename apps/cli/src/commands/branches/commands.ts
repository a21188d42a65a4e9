import type { CommandList } from "../../command.ts";

export const branchCommands: CommandList = {};
