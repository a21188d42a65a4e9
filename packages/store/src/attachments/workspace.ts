import { blobHolds } from "@agent-continuity/core/erasure/blob-holds";
import { ContinuityError } from "@agent-continuity/core/errors";
import { attachmentBodies, type WorkspaceState } from "@agent-continuity/core/events/attachment-bodies";
import type { Body, LogEvent } from "@agent-continuity/core/events/event";
import { segmentsOf } from "@agent-continuity/core/log/ancestry";
import type { Request } from "@agent-continuity/core/wire/contract";
import type { WorkspaceView } from "@agent-continuity/core/wire/workspace";
import { unpackWork } from "@agent-continuity/core/work/pack";
import { sql, type SqlBool } from "kysely";
import type { Handlers } from "../handlers.ts";
import { loadScrub } from "../log/censor.ts";
import { ofType, PAGE_BYTES, selectEvents, toLogEvent, within } from "../log/event-rows.ts";
import { type Line, openLine, readEvents, readEventsOfType } from "../log/read.ts";
import { writeSession } from "../log/write-session.ts";
import type { SessionWriter } from "../log/writer.ts";
import type { Db } from "../schema.ts";
import { loadSession } from "../sessions/load.ts";
import { type Blob, blobOf, decodeBlob } from "./blobs.ts";
import { findAttachment, viewAttachment } from "./find.ts";
import { StoredContent } from "./stored-content.ts";
import { assembleWork, itemise, presentBlobs, remainingObjects, type StoredObject } from "./work-objects.ts";

const TYPE = "workspace.captured";

type Work = LogEvent<typeof TYPE>;
type Sent = Pick<Request<"recordWorkspace">, "objects" | "earlier" | "reuses"> & { blob: Blob | null };

export const workspaceOperations: Handlers<"recordWorkspace" | "getWorkspace" | "listWorkspaces" | "screenWorkspace"> =
  {
    async recordWorkspace(store, caller, request) {
      const {
        session_id,
        branch,
        event_id,
        at,
        content_base64,
        objects,
        earlier: versions,
        reuses,
        replace,
        ...state
      } = request;
      const blob = content_base64 === undefined ? null : decodeBlob("The recorded work", content_base64);
      return writeSession(store, caller, session_id, async (writer) => {
        const earlier =
          event_id === undefined ? undefined : await findAttachment(writer.db, writer.session, TYPE, event_id);
        if (earlier) return { ...view(session_id, earlier), added: false };

        const line = await writer.line(branch);
        const latest = await latestWork(writer.db, line);
        const isStale = !replace && latest && state.parent !== undefined && state.parent !== latest.event_id;
        const { body, blobs } =
          latest && state.unrecorded !== undefined
            ? { body: repeated(latest, state), blobs: [] }
            : await withContent(writer, state, { blob, objects, earlier: versions, reuses });
        const previous = isStale ? await readEventsOfType(writer.db, line, TYPE, 1) : [];
        const same = [latest, ...previous].find((work) => work && isSameWork(work, body));
        // Itemised work that needs new blobs all the same had a part erased, and is stored anew.
        if (same && (objects === undefined || blobs.length === 0)) return { ...view(session_id, same), added: false };

        const fact = { type: TYPE, ...body, ...(isStale && { stale: true as const }) } as const;
        const event = writer.append(await writer.writableBranch(branch), fact, { event_id, at });
        for (const each of blobs) await writer.attach(each);
        return { ...view(session_id, event), added: true };
      });
    },

    async getWorkspace({ db }, caller, request) {
      const { session_id, at } = request;
      const line = await openLine(db, caller, request);
      const work = at === undefined ? await latestWork(db, line) : await workAt(db, line, at);
      const forRecording = request.objects && {
        objects: (await reusableObjects(db, session_id, work)).map(({ id }) => id),
        has_erasures: line.session.erasures > 0,
      };
      const workspace = work ? view(session_id, work) : null;
      if (!request.content || !workspace?.sha256) return { workspace, content_base64: null, ...forRecording };
      if (!workspace.itemised) {
        return {
          workspace,
          content_base64: await StoredContent.open(db, session_id, workspace.sha256),
          ...forRecording,
        };
      }
      const { content, ...described } = blobOf(await assembleWork(db, session_id, workspace.sha256));
      return { workspace: { ...workspace, ...described }, content_base64: content.toString("base64"), ...forRecording };
    },

    async listWorkspaces({ db }, caller, request) {
      const records = await recentWork(db, await openLine(db, caller, request), request.limit);
      return { workspaces: records.map((work) => view(request.session_id, work)) };
    },

    async screenWorkspace({ db }, caller, { session_id, content_base64, paths }) {
      const scrub = await loadScrub(db, (await loadSession(db, caller, session_id)).session);
      if (!scrub) return { objects: [], paths: [] };
      const { objects } = unpackWork(decodeBlob("The work", content_base64).content);
      return {
        objects: objects.filter(({ data }) => blobHolds(data, scrub)).map(({ id }) => id),
        paths: paths.filter((path) => scrub(path) !== path),
      };
    },
  };

/** The event's body, and those of its blobs that the store lacks. */
async function withContent({ db, session }: SessionWriter, state: WorkspaceState, sent: Sent) {
  const { blob, objects, earlier, reuses } = sent;
  if (blob === null) return { body: { ...state, sha256: null, size: 0 }, blobs: [] };
  const reused = reuses === undefined ? undefined : await findAttachment(db, session, TYPE, reuses);
  const parts = objects
    ? itemise({ objects, earlier }, unpackWork(blob.content), await reusableObjects(db, session.session_id, reused))
    : { list: blob, objects: [] };
  const all = [parts.list, ...parts.objects];
  const present = await presentBlobs(
    db,
    session.session_id,
    all.map(({ sha256 }) => sha256),
  );
  const blobs = all.filter(({ sha256 }) => !present.has(sha256));
  const size = objects ? blobs.reduce((sum, each) => sum + each.size, 0) : blob.size;
  return { body: { ...state, sha256: parts.list.sha256, size, ...(objects && { itemised: true as const }) }, blobs };
}

/** The latest work once more, with word that the tree has since gone beyond it. */
function repeated(latest: Work, { unrecorded, parent, work_tree_id }: WorkspaceState): Body<typeof TYPE> {
  return { ...attachmentBodies[TYPE].strip().parse(latest), unrecorded, parent, work_tree_id, size: 0 };
}

async function reusableObjects(db: Db, sessionId: string, work: Work | undefined): Promise<StoredObject[]> {
  return work?.itemised && work.sha256 ? remainingObjects(db, sessionId, work.sha256) : [];
}

export async function latestWork(db: Db, { session, branch }: Line): Promise<Work | undefined> {
  const row = await selectEvents(db, session.session_id)
    .where(ofType(TYPE))
    .where(within(segmentsOf(branch)))
    // Bodies are canonical JSON, in which a quote inside a string is escaped.
    .where(sql<SqlBool>`strpos(body, '"stale":true') = 0`)
    .orderBy("position", "desc")
    .limit(1)
    .executeTakeFirst();
  return row && toLogEvent<typeof TYPE>(session, row);
}

/** Oldest first. Records that name very many files shorten the list. */
async function recentWork(db: Db, { session, branch }: Line, limit: number): Promise<Work[]> {
  const newerBytes = sql<number>`sum(octet_length(body)) over (order by position desc) - octet_length(body)`;
  const recent = selectEvents(db, session.session_id)
    .select(newerBytes.as("newer_bytes"))
    .where(ofType(TYPE))
    .where(within(segmentsOf(branch)))
    .orderBy("position", "desc")
    .limit(limit);
  const rows = await db
    .selectFrom(recent.as("recent"))
    .selectAll()
    .where("newer_bytes", "<", PAGE_BYTES)
    .orderBy("position")
    .execute();
  return rows.map((row) => toLogEvent<typeof TYPE>(session, row));
}

export async function workAt(db: Db, line: Line, position: number): Promise<Work> {
  const [event] = await readEvents(db, line, { after: position - 1, through: position });
  if (event?.type === TYPE) return event;
  throw new ContinuityError("not_found", `No work was recorded at position ${position}.`, {
    hint: `See \`agent-continuity work list ${line.session.session_id}\`.`,
  });
}

function view(sessionId: string, work: Work): WorkspaceView {
  return { ...viewAttachment<typeof TYPE>(sessionId, work), event_id: work.event_id };
}

function isSameWork(one: WorkspaceState, other: WorkspaceState): boolean {
  const identity = (state: WorkspaceState) => {
    const { base_commit, head_commit, tree, staged_tree, git_branch, withheld_files, changes, unrecorded } = state;
    const changed = changes?.map(({ path }) => path);
    return JSON.stringify([
      base_commit,
      head_commit,
      tree,
      staged_tree,
      git_branch,
      withheld_files,
      changed,
      unrecorded,
    ]);
  };
  return identity(one) === identity(other);
}
