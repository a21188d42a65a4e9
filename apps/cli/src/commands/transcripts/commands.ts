import type { CommandList } from "../../command.ts";

export const transcriptCommands: CommandList = {
  import: () => import("./import.ts"),
  export: () => import("./export.ts"),
};
