import type { CommandList } from "../../command.ts";

export const snapshotCommands: CommandList = {
  "snapshot-save": () => import("./save.ts"),
  "snapshot-list": () => import("./list.ts"),
  "snapshot-load": () => import("./load.ts"),
  "snapshot-grant": () => import("./grant.ts"),
  "snapshot-revoke": () => import("./revoke.ts"),
};
