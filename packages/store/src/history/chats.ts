import { type RawBuilder, sql, type SqlBool } from "kysely";

/**
 * A condition on `sessions`: it is one question, which was answered and changed nothing. Tallies that lag may miss a
 * change, so until they have caught up it counts as a task.
 */
export const IS_CHAT: RawBuilder<SqlBool> = sql<SqlBool>`(
  coalesce((
    select sum(requests) = 1 and sum(replies) > 0 and sum(changes) = 0
    from activity where session_id = sessions.session_id
  ), false)
  and sessions.state not like '%"stop_reason":"%'
  and not exists (
    select from branches join projections using (session_id, branch_id)
    where session_id = sessions.session_id and indexed_position < head_position
  ))`;
