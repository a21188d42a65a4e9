import type { CommandList } from "../../command.ts";

export const handoffCommands: CommandList = {};
