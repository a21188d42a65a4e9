import type { CommandList } from "../../command.ts";

export const artifactCommands: CommandList = {
  "artifact-add": () => import("./artifact-add.ts"),
  "artifact-list": () => import("./artifact-list.ts"),
  "artifact-get": () => import("./artifact-get.ts"),
};
