import type { CommandList } from "../../command.ts";

export const snapshotCommands: CommandList = {};
