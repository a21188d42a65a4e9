import type { CommandList } from "../../command.ts";

export const serverCommands: CommandList = {
  serve: () => import("./serve.ts"),
  worker: () => import("./worker.ts"),
  "daemon status": () => import("./daemon-status.ts"),
  "daemon stop": () => import("./daemon-stop.ts"),
};
