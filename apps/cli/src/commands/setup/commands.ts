import type { CommandList } from "../../command.ts";

export const setupCommands: CommandList = {
  init: () => import("./init.ts"),
  "config show": () => import("./config-show.ts"),
  "config set": () => import("./config-set.ts"),
  completion: () => import("./completion.ts"),
};
