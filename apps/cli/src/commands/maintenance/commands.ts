import type { CommandList } from "../../command.ts";

export const maintenanceCommands: CommandList = {
  verify: () => import("./verify.ts"),
  backup: () => import("./backup.ts"),
  restore: () => import("./restore.ts"),
  erase: () => import("./erase.ts"),
  delete: () => import("./delete.ts"),
  prune: () => import("./prune.ts"),
};
