import type { CommandList } from "../../command.ts";

export const runCommands: CommandList = {};
