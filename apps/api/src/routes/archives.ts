// Backup, restore and push: the routes whose bodies are streams, not JSON documents.
import { name } from "@agent-continuity/core/events/fields";
import { ARCHIVE_PATHS, ARCHIVE_TYPE } from "@agent-continuity/core/wire/archives";
import { arrived, restored } from "@agent-continuity/core/wire/maintenance";
import { inSession } from "@agent-continuity/core/wire/operation";
import { assertStoreAdmin } from "@agent-continuity/store/access/caller";
import { backUp } from "@agent-continuity/store/archive/backup";
import { packSession } from "@agent-continuity/store/archive/move";
import { receiveSession } from "@agent-continuity/store/archive/receive";
import { restore } from "@agent-continuity/store/archive/restore";
import * as z from "zod";
import { defineRoute, type Route } from "../http/route.ts";
import { withUpload } from "../http/upload.ts";

const MAX_PUSH_BYTES = 2 * 1024 ** 3;

const archive = { mediaType: ARCHIVE_TYPE, description: "An archive: JSON Lines in gzip" };

export const archiveRoutes: Route[] = [
  defineRoute({
    name: "backUp",
    endpoint: `GET ${ARCHIVE_PATHS.backup}`,
    summary: "The whole store as it stands at this moment, private sessions and snapshots included",
    role: "admin",
    input: z.strictObject({}),
    output: archive,
    handle: ({ api, caller }) => backUp(api.store, caller),
  }),
  defineRoute({
    name: "restore",
    endpoint: `POST ${ARCHIVE_PATHS.restore}`,
    summary: "Add a backup to the store, all or nothing, overwriting nothing",
    role: "admin",
    input: z.strictObject({ skip_existing: z.boolean().default(false) }),
    upload: archive,
    output: restored,
    async handle({ api, caller, input, request }) {
      assertStoreAdmin(caller);
      return withUpload(request, Infinity, (source) =>
        restore(api.store, caller, source, { skipExisting: input.skip_existing }),
      );
    },
  }),
  defineRoute({
    name: "packSession",
    endpoint: `GET ${ARCHIVE_PATHS.session}`,
    summary: "One session's archive, for pushing it from a store of one's own. A token may not ask for it",
    role: "writer",
    input: inSession,
    output: archive,
    handle: ({ api, caller, input }) => packSession(api.store, caller, input.session_id),
  }),
  defineRoute({
    name: "receiveSession",
    endpoint: `POST ${ARCHIVE_PATHS.session}`,
    summary: "Take in a session from another store, with its hashes intact. The caller becomes its owner",
    role: "writer",
    input: inSession.extend({ project: name.optional() }),
    upload: archive,
    output: arrived,
    handle: ({ api, caller, input, request, waitForBulk }) =>
      withUpload(request, MAX_PUSH_BYTES, async (source) => {
        await waitForBulk();
        return receiveSession(api.store, caller, source, input);
      }),
  }),
];
