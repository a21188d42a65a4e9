import type { CommandList } from "../../command.ts";

export const branchCommands: CommandList = {
  "branch-create": () => import("./branch-create.ts"),
  "branch-switch": () => import("./branch-switch.ts"),
  "branch-list": () => import("./branch-list.ts"),
  "lease-acquire": () => import("./lease-acquire.ts"),
  "lease-release": () => import("./lease-release.ts"),
};
