// Recorded work as it is stored. Each git object is a blob of its own, so it is kept once however many turns hold it,
// and an erasure takes only the objects that hold the text. The event's blob lists them.
import { ContinuityError } from "@agent-continuity/core/errors";
import { assertSize, LIMITS } from "@agent-continuity/core/limits";
import { sha256Hex, type StoredEvent } from "@agent-continuity/core/log/chain";
import type { EarlierVersions } from "@agent-continuity/core/wire/workspace";
import { damagedWork, type GitObject, packWork, type WorkContents } from "@agent-continuity/core/work/pack";
import { sql, type SqlBool } from "kysely";
import * as z from "zod";
import type { Db } from "../schema.ts";
import { type Blob, blobNamedBy, blobOf, readBlob } from "./blobs.ts";

const storedObject = z.object({
  id: z.string(),
  type: z.enum(["commit", "tree", "blob"]),
  sha256: z.string(),
  size: z.number(),
});
const objectList = z.object({
  requires: z.array(z.string()),
  objects: z.array(storedObject),
  /** For diffs. The work applies without them. */
  earlier: z.object({ objects: z.array(storedObject), trees: z.record(z.string(), z.string()) }).optional(),
});

export type StoredObject = z.infer<typeof storedObject>;
type ObjectList = z.infer<typeof objectList>;

/** The blobs that make a work of the objects that `named` lists, from those in `received` and those already stored. */
export function itemise(
  named: { objects: string[]; earlier?: EarlierVersions | undefined },
  received: WorkContents,
  reusable: StoredObject[],
): { list: Blob; objects: Blob[] } {
  const wanted = new Set([...named.objects, ...(named.earlier?.objects ?? [])]);
  const sent = received.objects
    .filter(({ id }) => wanted.has(id))
    .map(({ id, type, data }) => ({ id, type, ...blobOf(data) }));
  const known = new Map([...reusable, ...sent].map(({ id, type, sha256, size }) => [id, { id, type, sha256, size }]));
  const objects = [...new Set(named.objects)].map((id) => {
    const object = known.get(id);
    if (object) return object;
    throw new ContinuityError("conflict", `The work needs the object ${id}, which was neither sent nor is stored.`, {
      hint: "Try again.",
    });
  });
  const earlier = named.earlier && {
    ...named.earlier,
    objects: [...new Set(named.earlier.objects)].flatMap((id) => known.get(id) ?? []),
  };
  const list: ObjectList = { requires: received.requires, objects, earlier };
  assertSize(
    "The work",
    everyObjectIn(list).reduce((sum, { size }) => sum + size, 0),
    LIMITS.blobBytes,
  );
  return { list: blobOf(Buffer.from(JSON.stringify(list))), objects: sent };
}

export function everyObjectIn(list: ObjectList | undefined): StoredObject[] {
  return [...(list?.objects ?? []), ...(list?.earlier?.objects ?? [])];
}

/** The objects in a list that have not been erased. */
export async function remainingObjects(db: Db, sessionId: string, listHash: string): Promise<StoredObject[]> {
  const objects = everyObjectIn(await readObjectList(db, sessionId, listHash));
  const present = await presentBlobs(
    db,
    sessionId,
    objects.map(({ sha256 }) => sha256),
  );
  return objects.filter(({ sha256 }) => present.has(sha256));
}

export async function presentBlobs(db: Db, sessionId: string, hashes: string[]): Promise<Set<string>> {
  const rows = await db.selectFrom("blobs").select("sha256").where(among(sessionId, hashes)).execute();
  return new Set(rows.map(({ sha256 }) => sha256));
}

/** Puts a work together again as one pack. */
export async function assembleWork(db: Db, sessionId: string, listHash: string): Promise<Buffer> {
  const list = await readObjectList(db, sessionId, listHash);
  if (!list) throw erasedWork();
  const objects = await readStoredObjects(db, sessionId, list.objects);
  if (objects.length < list.objects.length) throw erasedWork();
  return packWork({ requires: list.requires, objects });
}

/** Those that have not been erased, each checked against its hash. */
export async function readStoredObjects(db: Db, sessionId: string, objects: StoredObject[]): Promise<GitObject[]> {
  const hashes = objects.map(({ sha256 }) => sha256);
  const rows = await db.selectFrom("blobs").select(["sha256", "content"]).where(among(sessionId, hashes)).execute();
  const contents = new Map(rows.map(({ sha256, content }) => [sha256, content]));
  return objects.flatMap(({ id, type, sha256 }) => {
    const content = contents.get(sha256);
    if (!content) return [];
    const data = Buffer.from(content.buffer, content.byteOffset, content.length);
    if (sha256Hex(data) !== sha256) throw damagedWork(`the object ${id} does not match its hash`);
    return { id, type, data };
  });
}

/** Every blob that an event came with: its own, and for recorded work each of its objects. */
export async function blobsOf(db: Db, event: Pick<StoredEvent, "session_id" | "type" | "body">): Promise<string[]> {
  const own = blobNamedBy(event);
  if (!own) return [];
  const list = isItemised(event) ? await readObjectList(db, event.session_id, own) : undefined;
  return [own, ...everyObjectIn(list).map(({ sha256 }) => sha256)];
}

export function isItemised({ type, body }: Pick<StoredEvent, "type" | "body">): boolean {
  return type === "workspace.captured" && JSON.parse(body).itemised === true;
}

/** Undefined if it was erased or changed, which `verify` tells apart. */
export async function readObjectList(db: Db, sessionId: string, sha256: string): Promise<ObjectList | undefined> {
  const content = await readBlob(db, sessionId, sha256);
  if (!content || sha256Hex(content) !== sha256) return undefined;
  try {
    return objectList.parse(JSON.parse(content.toString()));
  } catch {
    // An archive is not trusted, and may name any blob as a list.
    throw damagedWork("its list of objects is malformed");
  }
}

function among(sessionId: string, hashes: string[]) {
  return sql<SqlBool>`session_id = ${sessionId} and sha256 = any(${hashes}::text[])`;
}

function erasedWork(): ContinuityError {
  return new ContinuityError("gone", "A part of the recorded work is no longer stored: it was erased.", {
    hint: "Ask its author to run `agent-continuity handoff` again, which carries the rest.",
  });
}
