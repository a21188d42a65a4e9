import { isContinuityError } from "@agent-continuity/core/errors";
import type { SessionStatus } from "@agent-continuity/core/events/fields";
import type { Output, Request } from "@agent-continuity/core/wire/contract";
import type { Removal } from "@agent-continuity/core/wire/maintenance";
import { type Expression, sql, type SqlBool } from "kysely";
import type { Caller } from "../access/caller.ts";
import { localCaller } from "../access/users.ts";
import { type Work, writeEvenIfSealed } from "../log/write-session.ts";
import { readSettings } from "../settings.ts";
import type { Store } from "../store.ts";
import { describeRemovals, removeSession, WRITTEN_AT } from "./remove.ts";

/** The retention job. It does nothing until an admin sets `retention.scheduled`. */
export async function runScheduledRetention(store: Store): Promise<void> {
  const { retention } = await readSettings(store.db);
  if (retention.scheduled)
    await prune(store, await localCaller(store, "retention"), { apply: true, include_snapshots: false });
}

export async function prune(
  store: Store,
  caller: Caller,
  { apply, include_snapshots }: Request<"prune">,
): Promise<Omit<Output<"prune">, "warning">> {
  const { completed_days, archived_days, idle_archive_days } = (await readSettings(store.db)).retention;
  const isExpired = sql<SqlBool>`(${untouchedFor("completed", completed_days)} or ${untouchedFor("archived", archived_days)})`;
  const expired = await describeRemovals(store.db, caller, isExpired);
  const spared = expired.filter(({ snapshots }) => snapshots > 0 && !include_snapshots);
  const doomed = expired.filter((removal) => !spared.includes(removal));
  const isIdle = sql<SqlBool>`kind = 'task' and not sealed and ${untouchedFor("active", idle_archive_days)}`;
  const idle = await describeRemovals(store.db, caller, isIdle);
  if (!apply) return { applied: false, sessions: doomed, spared, archived: idle };

  const sessions = await forEachUnchanged(store, caller, doomed, (writer) => removeSession(writer, "pruned"));
  const archived = await forEachUnchanged(store, caller, idle, async (writer) => {
    writer.append(await writer.mainBranch(), { type: "session.status_changed", status: "archived" });
  });
  return { applied: true, sessions, spared, archived };
}

function untouchedFor(status: SessionStatus, days: number | null): Expression<SqlBool> {
  return sql<SqlBool>`(status = ${status} and ${WRITTEN_AT} <= clock_timestamp() - ${days}::float8 * interval '1 day')`;
}

/** Acts on each session under its lock, unless it was written to or removed since it was chosen. */
async function forEachUnchanged(store: Store, caller: Caller, chosen: Removal[], act: Work<void>): Promise<Removal[]> {
  const done: Removal[] = [];
  for (const removal of chosen) {
    try {
      await writeEvenIfSealed(store, { ...caller, direct: true }, removal.session_id, async (writer) => {
        const [current] = await describeRemovals(writer.db, caller, sql<SqlBool>`session_id = ${removal.session_id}`);
        if (current?.events !== removal.events) return;
        await act(writer);
        done.push(removal);
      });
    } catch (error) {
      if (!isContinuityError(error, "gone")) throw error;
    }
  }
  return done;
}
