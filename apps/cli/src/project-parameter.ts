import { normaliseProject } from "@agent-continuity/workspace/project-name";
import { type Parameter, parsed } from "./parameters.ts";

/** `--project`, which takes a name or any clone URL. */
export function projectOption(help: string): Parameter<string | undefined> {
  return parsed("P", help, normaliseProject);
}
