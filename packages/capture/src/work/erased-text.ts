import type { Client } from "@agent-continuity/client/client";
import { EMBEDDED } from "@agent-continuity/client/target";
import { blobHolds } from "@agent-continuity/core/erasure/blob-holds";
import { scrubberFor } from "@agent-continuity/core/erasure/fingerprint";
import { packWork } from "@agent-continuity/core/work/pack";
import type { Screening } from "@agent-continuity/workspace/screen-files";
import { allConversations } from "../ingest/conversations.ts";
import { homeKey } from "../ingest/identity.ts";
import type { WorkHistory } from "./history.ts";

type Finder = Screening["findErased"];

/** Only the store knows every erasure, and a dry run sends no file to a server. */
export function missesErasures(client: Client, { hasErasures }: WorkHistory, dryRun: boolean): boolean {
  return hasErasures && dryRun && client.store.address !== EMBEDDED;
}

export function erasedTextFinder(client: Client, history: WorkHistory, dryRun: boolean): Finder {
  if (!history.hasErasures) return undefined;
  if (missesErasures(client, history, dryRun)) return erasedOnThisMachine(history);
  return async (objects, paths) => {
    const content = await packWork({ requires: [], objects });
    return client.screenWorkspace({
      session_id: history.session_id,
      content_base64: content.toString("base64"),
      paths,
    });
  };
}

function erasedOnThisMachine({ home, session_id }: WorkHistory): Finder {
  const scrubbers = allConversations(home, session_id)
    .flatMap(({ erased }) => erased?.fingerprints ?? [])
    .map((fingerprint) => scrubberFor(fingerprint, homeKey(home)));
  const scrub = (text: string) => scrubbers.reduce((left, each) => each(left), text);
  return async (objects, paths) => ({
    objects: objects.filter(({ data }) => blobHolds(data, scrub)).map(({ id }) => id),
    paths: paths.filter((name) => scrub(name) !== name),
  });
}
