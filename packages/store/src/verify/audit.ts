import { eventBodies } from "@agent-continuity/core/events/event";
import { GENESIS_HASH, sha256Hex, type StoredEvent } from "@agent-continuity/core/log/chain";
import { type Flaw, flawsOf, type ChainPoint, missingEvents } from "@agent-continuity/core/log/chain-check";
import type { Branch } from "@agent-continuity/core/session/branch";
import { mainBranchId } from "@agent-continuity/core/session/session";
import type { Finding } from "@agent-continuity/core/wire/maintenance";
import type * as z from "zod";
import { readBlob } from "../attachments/blobs.ts";
import { blobsOf } from "../attachments/work-objects.ts";
import { ofType } from "../log/event-rows.ts";
import { storedBranchIds, storedEvents, storedHashAt } from "../log/stored.ts";
import type { Db } from "../schema.ts";
import { loadBranches } from "../sessions/load.ts";

const MAX_FINDINGS = 100;

export interface Audit {
  events: number;
  findings: Finding[];
  /** Whether some event has the hash that was asked about. */
  hasHash: boolean;
}

interface Erasures {
  remainders: Map<string, string>;
  blobs: Set<string>;
}

/** Recomputes a session's chains and blobs from the stored bytes. */
export async function auditSession(db: Db, session_id: string, wantedHash?: string): Promise<Audit> {
  // Heads are read first, so that events appended meanwhile can only lie beyond them.
  const branches = new Map((await loadBranches(db, session_id)).map((branch) => [branch.branch_id, branch]));
  const erasures = await readErasures(db, session_id);
  const audit: Audit = { events: 0, findings: [], hasHash: false };
  const soundBlobs = new Set<string>();

  for (const branch_id of new Set([...branches.keys(), ...(await storedBranchIds(db, session_id))])) {
    const branch = branches.get(branch_id);
    const report = (flaws: Flaw[]) => {
      if (audit.findings.length < MAX_FINDINGS)
        audit.findings.push(...flaws.map((flaw) => ({ session_id, branch_id, ...flaw })));
    };
    let previous: ChainPoint | undefined;
    for await (const event of storedEvents(db, session_id, branch_id)) {
      previous ??= await startOf(db, event, branch);
      report([
        ...flawsOf(event, previous, erasures.remainders),
        ...headFlaws(event, branch),
        ...(await blobFlaws(db, event, erasures, soundBlobs)),
      ]);
      previous = event;
      audit.events += 1;
      audit.hasHash ||= event.hash === wantedHash;
    }
    const last = previous?.position ?? branch?.fork_position ?? 0;
    if (branch && last < branch.head_position) report([missingEvents(last + 1, branch.head_position)]);
  }
  return audit;
}

async function readErasures(db: Db, sessionId: string): Promise<Erasures> {
  const erasures: Erasures = { remainders: new Map(), blobs: new Set() };
  for await (const event of storedEvents(db, sessionId, mainBranchId(sessionId), ofType("erasure.applied"))) {
    const { remainders = [], blobs = [] } = readBody(event, eventBodies["erasure.applied"]) ?? {};
    for (const { event_id, body_digest } of remainders) erasures.remainders.set(event_id, body_digest);
    for (const sha256 of blobs) erasures.blobs.add(sha256);
  }
  return erasures;
}

/** What a branch's first event must follow: nothing for `main`, and for a fork its parent's event there. */
async function startOf(db: Db, first: StoredEvent, branch: Branch | undefined): Promise<ChainPoint> {
  if (first.branch_id === mainBranchId(first.session_id)) return { position: 0, hash: GENESIS_HASH };
  const fork = readBody(first, eventBodies["branch.created"]);
  const position = fork?.fork_position ?? branch?.fork_position ?? first.position - 1;
  const parentId = fork?.parent_branch_id ?? branch?.ancestry.at(-1)?.branch_id ?? "";
  return { position, hash: (await storedHashAt(db, first.session_id, parentId, position)) ?? "" };
}

function headFlaws({ position, hash }: StoredEvent, branch: Branch | undefined): Flaw[] {
  if (position !== branch?.head_position || hash === branch.head_hash) return [];
  return [
    { kind: "wrong_head", position, message: `The event at position ${position} is not the branch's recorded head.` },
  ];
}

/** Many records of work name the same blobs, so those found `sound` are not read again. */
async function blobFlaws(db: Db, event: StoredEvent, erasures: Erasures, sound: Set<string>): Promise<Flaw[]> {
  const { position } = event;
  for (const sha256 of await blobsOf(db, event)) {
    if (sound.has(sha256)) continue;
    const content = await readBlob(db, event.session_id, sha256);
    const subject = `The content of the event at position ${position}`;
    if (content && sha256Hex(content) !== sha256)
      return [{ kind: "changed_blob", position, message: `${subject} was changed.` }];
    if (!content && !erasures.blobs.has(sha256))
      return [{ kind: "missing_blob", position, message: `${subject} is gone, and was not erased.` }];
    sound.add(sha256);
  }
  return [];
}

/** A body that cannot be read is left to the check of its digest. */
function readBody<T>({ body }: StoredEvent, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.parse(JSON.parse(body));
  } catch {
    return undefined;
  }
}
