import { isSideBranch } from "@agent-continuity/core/session/branch";
import { WORKING_TYPES } from "@agent-continuity/core/session/run";
import { sql } from "kysely";
import type { Handlers } from "../handlers.ts";
import { IS_LATE, ofType, selectEvents, toLogEvent } from "../log/event-rows.ts";
import { openLine, readEventsOfType } from "../log/read.ts";
import { loadBranches, loadSession } from "../sessions/load.ts";

const MAX_PLAN_CHANGES = 1000;

export const timelineOperations: Handlers<"getPlanTexts" | "getLatestStep"> = {
  async getPlanTexts({ db }, caller, request) {
    const line = await openLine(db, caller, request);
    const branch = { ...line.branch, head_position: Math.min(request.position, line.branch.head_position) };
    const changes = await readEventsOfType(db, { ...line, branch }, "plan.updated", MAX_PLAN_CHANGES);
    const named = changes.flatMap(({ items }) => items).flatMap(({ id, text }) => (id && text ? { id, text } : []));
    return { items: [...new Map(named.map((item) => [item.id, item])).values()] };
  },

  async getLatestStep({ db }, caller, { session_id }) {
    const { session } = await loadSession(db, caller, session_id);
    const branches = (await loadBranches(db, session_id)).filter((branch) => !isSideBranch(branch));
    const lastOfBranch = selectEvents(db, session_id)
      .where("branch_id", "=", sql<string>`candidate.id`)
      .where(ofType(...WORKING_TYPES))
      .where((where) => where.not(IS_LATE))
      .orderBy("position", "desc")
      .limit(1);
    const row = await db
      .selectFrom(sql`(select unnest(${branches.map(({ branch_id }) => branch_id)}::text[]) as id)`.as("candidate"))
      .crossJoinLateral(lastOfBranch.as("last"))
      .selectAll("last")
      .orderBy("occurred_at", "desc")
      .orderBy("epoch", "desc")
      .limit(1)
      .executeTakeFirst();
    if (!row) return { step: null };
    const { branch_id, position, author, at } = toLogEvent(session, row);
    return { step: { branch_id, position, author, at } };
  },
};
