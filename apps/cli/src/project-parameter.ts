import { ContinuityError } from "@agent-continuity/core/errors";
import { normaliseProject } from "@agent-continuity/workspace/project-name";
import { type Parameter, parsed } from "./parameters.ts";

/** `--project`, which takes a name or any clone URL. */
export function projectOption(help: string): Parameter<string | undefined> {
  return parsed("P", help, (typed, _context, label) => {
    const project = normaliseProject(typed);
    // An unset variable in a script must not come to mean every project.
    if (project === "") throw new ContinuityError("invalid_input", `${label} must not be empty.`);
    return project;
  });
}
