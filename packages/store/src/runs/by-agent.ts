import { canonicalJson } from "@agent-continuity/core/json/canonical";
import { type Expression, sql, type SqlBool } from "kysely";

/** A condition on the table `runs`. Its state is canonical JSON, in which a quote inside a string is escaped. */
export function isRunOf(agent: string): Expression<SqlBool> {
  return sql<SqlBool>`strpos(runs.state, ${`"agent":${canonicalJson(agent)}`}) > 0`;
}
