import type { CommandList } from "../../command.ts";

export const packetCommands: CommandList = {};
