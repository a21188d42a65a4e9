import type { CommandList } from "../../command.ts";

export const transcriptCommands: CommandList = {};
