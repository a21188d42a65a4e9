import type { CommandList } from "../../command.ts";

export const handoffCommands: CommandList = {
  continue: () => import("./continue.ts"),
  handoff: () => import("./handoff.ts"),
  hook: () => import("./hook.ts"),
};
