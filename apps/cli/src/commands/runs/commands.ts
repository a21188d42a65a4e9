import type { CommandList } from "../../command.ts";

export const runCommands: CommandList = {
  "begin-run": () => import("./begin-run.ts"),
  "append-user": () => import("./append-user.ts"),
  "append-assistant": () => import("./append-assistant.ts"),
  "append-tool": () => import("./append-tool.ts"),
  "finish-run": () => import("./finish-run.ts"),
  "run-list": () => import("./run-list.ts"),
  recover: () => import("./recover.ts"),
};
