// The project that a read is narrowed to, which people call by the last part of its name.
import { ContinuityError } from "@agent-continuity/core/errors";
import { normaliseProject } from "@agent-continuity/workspace/project-name";
import type { Context } from "./context.ts";
import type { Parameter } from "./parameters.ts";
import { projectOption } from "./project-parameter.ts";
import { listSessions, type Reader, storesInView } from "./stores-in-view.ts";

const SESSIONS_LOOKED_AT = 1000;
/** What tells two folders of one name apart. */
const FOLDER_MARK = /(?<=^folder\/.*)-[0-9a-f]{12}$/;

export function projectFilter(help: string): Parameter<string | undefined> {
  const option = projectOption(help);
  return {
    ...option,
    async read(typed, context, label) {
      const given = await option.read(typed, context, label);
      return given && projectMeant(given, context);
    },
  };
}

/** `shop` means `github.com/acme/shop`, unless a project has that very name. Only what the reader may see counts. */
export async function projectMeant(typed: string, context: Context, reader?: Reader): Promise<string> {
  const given = normaliseProject(typed);
  const stores = await storesInView(context, reader);
  if ((await listSessions(stores, 1, { project: given, all: true })).sessions.length > 0) return given;
  const { sessions } = await listSessions(stores, SESSIONS_LOOKED_AT, { all: true });
  const isMeant = (project: string) =>
    project.replace(FOLDER_MARK, "").toLowerCase().endsWith(`/${given.toLowerCase()}`);
  const [only = given, ...others] = new Set(sessions.map(({ project }) => project).filter(isMeant));
  if (others.length === 0) return only;
  throw new ContinuityError("invalid_input", `More than one project is called ${given}.`, {
    hint: `Choose from: ${[only, ...others].join(", ")}.`,
  });
}
