import { call } from "./call.ts";
import { type Query, useQuery } from "./use-query.ts";

const RECENT_SESSIONS = 500;

/** The projects of the latest sessions, the most recently active first, and any others that the token names. */
export function useProjects(): Query<string[]> {
  return useQuery(async (signal) => {
    const [{ sessions }, { projects }] = await Promise.all([
      call("listSessions", { all: true, limit: RECENT_SESSIONS }, { signal }),
      call("whoami", {}, { signal }),
    ]);
    return [...new Set([...sessions.map(({ project }) => project), ...(projects ?? [])])];
  }, []);
}
