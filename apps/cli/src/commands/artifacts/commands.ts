import type { CommandList } from "../../command.ts";

export const artifactCommands: CommandList = {};
