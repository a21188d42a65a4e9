import type { Handlers } from "../handlers.ts";
import { loadSession } from "../sessions/load.ts";
import { locateEvents } from "./locate.ts";
import { openLine, readEvents } from "./read.ts";

export const logOperations: Handlers<"readLog" | "locateEvents"> = {
  async readLog({ db }, caller, request) {
    const line = await openLine(db, caller, request);
    const { branch_id, head_position } = line.branch;
    const events = await readEvents(db, line, { after: request.after, through: request.after + request.limit });
    return { session_id: request.session_id, branch_id, head_position, events };
  },

  async locateEvents({ db }, caller, { session_id, event_ids }) {
    await loadSession(db, caller, session_id);
    const known = await locateEvents(db, session_id, event_ids);
    return { events: known.map(({ type: _type, ...place }) => place) };
  },
};
