import type { CommandList } from "../../command.ts";

export const packetCommands: CommandList = {
  resume: () => import("./resume.ts"),
  probe: () => import("./probe.ts"),
  expand: () => import("./expand.ts"),
  search: () => import("./search.ts"),
  checkpoint: () => import("./checkpoint.ts"),
};
