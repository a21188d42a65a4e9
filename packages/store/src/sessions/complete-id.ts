import { twinId } from "@agent-continuity/core/ids";
import { type AliasableExpression, type Expression, sql, type SqlBool } from "kysely";
import { visibleTo } from "../access/caller.ts";
import type { Handlers } from "../handlers.ts";
import { ofType } from "../log/event-rows.ts";
import type { Db } from "../schema.ts";

const MAX_COMPLETIONS = 20;

export const completionOperations: Handlers<"completeId"> = {
  async completeId({ db }, caller, { prefix }) {
    const rows = await db
      .selectFrom(candidates(db, prefix).as("candidates"))
      .innerJoin("sessions", "sessions.session_id", "candidates.session_id")
      .select("candidates.id")
      .distinct()
      .where(visibleTo(caller))
      .orderBy("candidates.id")
      .limit(MAX_COMPLETIONS)
      .execute();
    const kind = prefix.slice(0, prefix.indexOf("_"));
    return { ids: rows.map(({ id }) => id.replace(/^[a-z]+/, kind)) };
  },
};

function candidates(db: Db, prefix: string): AliasableExpression<{ session_id: string; id: string }> {
  if (prefix.startsWith("sess_")) {
    return db.selectFrom("sessions").select(["session_id", "session_id as id"]).where(startsWith("session_id", prefix));
  }
  if (prefix.startsWith("run_")) {
    return db.selectFrom("runs").select(["session_id", "run_id as id"]).where(startsWith("run_id", prefix));
  }
  return db
    .selectFrom("events")
    .select(["session_id", "event_id as id"])
    .where(ofType(prefix.startsWith("art_") ? "artifact.added" : "snapshot.saved"))
    .where(startsWith("event_id", twinId("evt", prefix)));
}

/** As a range, which an index can serve. Ids are hex, so "g" sorts after every one with the prefix. */
function startsWith(column: string, prefix: string): Expression<SqlBool> {
  return sql<SqlBool>`${sql.ref(column)} between ${prefix} and ${`${prefix}g`}`;
}
