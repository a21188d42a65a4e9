import type { CommandList } from "../../command.ts";

export const sessionCommands: CommandList = {
  create: () => import("./create.ts"),
  list: () => import("./list.ts"),
  show: () => import("./show.ts"),
  log: () => import("./log.ts"),
  rename: () => import("./rename.ts"),
  complete: () => import("./complete.ts"),
  archive: () => import("./archive.ts"),
  reopen: () => import("./reopen.ts"),
  share: () => import("./share.ts"),
  unshare: () => import("./unshare.ts"),
};
