import type { CommandList } from "../../command.ts";

export const teamCommands: CommandList = {
  login: () => import("./login.ts"),
  logout: () => import("./logout.ts"),
  whoami: () => import("./whoami.ts"),
  push: () => import("./push.ts"),
};
