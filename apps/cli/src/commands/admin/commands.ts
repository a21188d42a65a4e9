import type { CommandList } from "../../command.ts";

export const adminCommands: CommandList = {
  "admin token-create": () => import("./token-create.ts"),
  "admin token-list": () => import("./token-list.ts"),
  "admin token-revoke": () => import("./token-revoke.ts"),
  "admin user-disable": () => import("./user-disable.ts"),
  "admin transfer": () => import("./transfer.ts"),
  "admin config show": () => import("./config-show.ts"),
  "admin config set": () => import("./config-set.ts"),
  "admin rebuild": () => import("./rebuild.ts"),
};
