import type { CommandList } from "../../command.ts";

export const adminCommands: CommandList = {};
