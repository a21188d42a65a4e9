import { editsMade, placeInWorkTree } from "@agent-continuity/core/blame/calls";
import { keysOfEdit, keysOfFile, workKey } from "@agent-continuity/core/blame/keys";
import type { PastEdit } from "@agent-continuity/core/wire/edits";
import { sql } from "kysely";
import { visibleTo } from "../access/caller.ts";
import type { Handlers } from "../handlers.ts";
import type { Db } from "../schema.ts";
import { catchUp } from "./catch-up.ts";
import { type KeyedEvents, keyedEvents } from "./keyed-events.ts";
import { readingsBefore, withResults, withSources } from "./surroundings.ts";
import { versionsIn } from "./versions.ts";

const MAX_CALLS = 2000;
const MAX_RECORDS = 300;
const RECENT_SESSIONS = 50;

export const editOperations: Handlers<"findEdits"> = {
  async findEdits(store, asker, { project, paths, blocks, shared_only }) {
    const caller = { ...asker, shared_only };
    const { db } = store;
    // An append does not mark its branch as behind, but it does make its session one of the latest.
    const readable = sql`project = ${project} and ${visibleTo(caller)}`;
    const mayLag = sql`
      (select session_id from sessions where ${readable} order by updated_at desc limit ${RECENT_SESSIONS})
      union select session_id from projections join sessions using (session_id) where index_behind and ${readable}`;
    const unindexed_events = await catchUp(store, mayLag);

    const keys = [...paths.flatMap(keysOfFile), ...blocks];
    const calls = await keyedEvents(db, caller, { type: "tool.called", project, keys, limit: MAX_CALLS });
    const records = await keyedEvents(db, caller, {
      type: "workspace.captured",
      project,
      keys: paths.map(workKey),
      limit: MAX_RECORDS,
    });
    return {
      edits: await editsIn(db, calls, new Set(keys)),
      versions: await versionsIn(db, records, paths),
      is_whole: calls.isWhole && records.isWhole,
      unindexed_events,
    };
  },
};

async function editsIn(db: Db, { found }: KeyedEvents<"tool.called">, keys: Set<number>): Promise<PastEdit[]> {
  const placed = found.map(({ line, event }) => ({ line, call: event }));
  const calls = await withSources(db, await withResults(db, placed));
  const edits = calls.flatMap((each) => {
    const made = editsMade(each.call, each.result);
    const wanted = made.filter((edit) => keysOfEdit(edit).some((key) => keys.has(key))).map(({ path }) => path);
    return made.filter(({ path }) => wanted.includes(path)).map((edit) => ({ ...each, edit, path: edit.path }));
  });
  const wholeFiles = edits.filter(({ edit }) => edit.before === undefined);
  const readings = await readingsBefore(db, wholeFiles);
  return edits.map((each) => {
    const { path, before, after } = each.edit;
    const seen = readings[wholeFiles.indexOf(each)] ?? [];
    return { source: each.source, ...placeInWorkTree(path, each.run), before, after, seen };
  });
}
