import type { CommandList } from "../../command.ts";

export const installCommands: CommandList = {};
