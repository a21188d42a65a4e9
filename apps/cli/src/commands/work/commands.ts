import type { CommandList } from "../../command.ts";

export const workCommands: CommandList = {
  "work list": () => import("./list.ts"),
  "work diff": () => import("./diff.ts"),
  "work apply": () => import("./apply.ts"),
};
