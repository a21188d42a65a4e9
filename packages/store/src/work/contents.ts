import type { LogEvent } from "@agent-continuity/core/events/event";
import { PartialHistory } from "@agent-continuity/core/work/history";
import { type GitObject, unpackWork } from "@agent-continuity/core/work/pack";
import { readBlob } from "../attachments/blobs.ts";
import { everyObjectIn, readObjectList, readStoredObjects, type StoredObject } from "../attachments/work-objects.ts";
import type { Db } from "../schema.ts";

export type Work = LogEvent<"workspace.captured">;

/** What the store has of some records of work. Files are read only when they are asked for. */
export interface WorkContents {
  history: PartialHistory;
  sizeOf(id: string): number | undefined;
  /** What was erased is missing from the answer. */
  read(ids: string[]): Promise<Map<string, Buffer>>;
}

export async function openWorks(db: Db, sessionId: string, works: Work[]): Promise<WorkContents> {
  const stored = new Map<string, StoredObject>();
  const packed = new Map<string, GitObject>();
  const pushedTrees = {};
  for (const { sha256, itemised } of works) {
    if (sha256 === null) continue;
    if (itemised) {
      const list = await readObjectList(db, sessionId, sha256);
      for (const object of everyObjectIn(list)) stored.set(object.id, object);
      Object.assign(pushedTrees, list?.earlier?.trees);
    } else {
      const pack = await readBlob(db, sessionId, sha256);
      for (const object of pack ? unpackWork(pack).objects : []) packed.set(object.id, object);
    }
  }

  const structure = [...stored.values()].filter(({ type }) => type !== "blob");
  const objects = [...packed.values(), ...(await readStoredObjects(db, sessionId, structure))];
  return {
    history: new PartialHistory(objects, pushedTrees),
    sizeOf: (id) => stored.get(id)?.size ?? packed.get(id)?.data.length,
    async read(ids) {
      const wanted = ids.flatMap((id) => stored.get(id) ?? []);
      const found = [...ids.flatMap((id) => packed.get(id) ?? []), ...(await readStoredObjects(db, sessionId, wanted))];
      return new Map(found.map(({ id, data }) => [id, data]));
    },
  };
}
