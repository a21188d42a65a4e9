import type { CommandList } from "../../command.ts";

export const sessionCommands: CommandList = {
  create: () => import("./create.ts"),
};
