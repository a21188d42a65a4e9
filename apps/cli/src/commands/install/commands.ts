import type { CommandList } from "../../command.ts";

export const installCommands: CommandList = {
  install: () => import("./install.ts"),
  uninstall: () => import("./uninstall.ts"),
  "capture pause": () => import("./capture-pause.ts"),
  "capture resume": () => import("./capture-resume.ts"),
  doctor: () => import("./doctor.ts"),
  mcp: () => import("./mcp.ts"),
};
