import type { ArchiveRecord } from "@agent-continuity/core/archive/records";
import { eventBodies, type EventType } from "@agent-continuity/core/events/event";
import { upgradeBody } from "@agent-continuity/core/events/versions";
import { canonicalJson } from "@agent-continuity/core/json/canonical";
import type { StoredEvent } from "@agent-continuity/core/log/chain";
import { mainBranchId } from "@agent-continuity/core/session/session";
import { decodeBlob, saveBlob } from "../attachments/blobs.ts";
import { insertEvents, isRepeatedEvent, PAGE_EVENTS } from "../log/event-rows.ts";
import type { Db } from "../schema.ts";
import { auditSession } from "../verify/audit.ts";
import { damaged, isTooDense } from "./codec.ts";

/** Small, since the embedded engine answers nobody while it runs a statement. */
const MAX_PAGE_SIZE = 512 * 1024;

/** Takes one session's events and blobs from an archive into a transaction, trusting none of them. */
export class SessionIntake {
  readonly sessionId: string;
  /** The last position of each branch. */
  readonly heads: Record<string, number> = {};
  events = 0;
  readonly #db: Db;
  #page: StoredEvent[] = [];
  #pageSize = 0;

  constructor(db: Db, sessionId: string) {
    this.#db = db;
    this.sessionId = sessionId;
  }

  async take(record: ArchiveRecord<"event" | "blob">): Promise<void> {
    if (record.session_id !== this.sessionId)
      throw damaged(`a record of ${record.session_id} stands in another session`);
    if (record.record === "blob") {
      const blob = decodeBlob("A blob", record.content_base64);
      if (blob.sha256 !== record.sha256) throw damaged(`blob ${record.sha256} has other content`);
      return saveBlob(this.#db, this.sessionId, blob);
    }
    assertWellFormed(record, !(record.branch_id in this.heads));
    this.heads[record.branch_id] = record.position;
    this.events += 1;
    this.#page.push(record);
    this.#pageSize += record.body.length;
    if (this.#page.length >= PAGE_EVENTS || this.#pageSize >= MAX_PAGE_SIZE) await this.#flush();
  }

  /** Stores the rest, and verifies the session from the stored bytes. */
  async finish(): Promise<void> {
    await this.#flush();
    if (this.events === 0) throw damaged(`session ${this.sessionId} has no events`);
    const [finding] = (await auditSession(this.#db, this.sessionId)).findings;
    if (finding) throw damaged(`in session ${this.sessionId}: ${finding.message.replace(/\.$/, "")}`);
  }

  async #flush(): Promise<void> {
    if (this.#page.length === 0) return;
    try {
      await insertEvents(this.#db, this.#page);
    } catch (error) {
      throw isRepeatedEvent(error) ? damaged(`session ${this.sessionId} has an event twice`) : error;
    }
    this.#page = [];
    this.#pageSize = 0;
  }
}

/** Hashes show that nothing changed since someone made them, but anyone can make them. */
function assertWellFormed(event: StoredEvent, opensBranch: boolean): void {
  const opener = event.branch_id === mainBranchId(event.session_id) ? "session.created" : "branch.created";
  const isOpener = event.type === "session.created" || event.type === "branch.created";
  const isInPlace = opensBranch ? event.type === opener : !isOpener;
  if (!isInPlace || !fitsItsSchema(event))
    throw damaged(`event ${event.event_id} is no valid ${event.type} at its position`);
}

function fitsItsSchema({ type, version, body }: StoredEvent): boolean {
  if (!Object.hasOwn(eventBodies, type) || isTooDense(body)) return false;
  try {
    const parsed: object = JSON.parse(body);
    const { error } = eventBodies[type as EventType].safeParse(upgradeBody(type as EventType, version, parsed));
    // The mark of a redaction or an erasure may be longer than what it replaced.
    return (
      canonicalJson(parsed) === body &&
      (error?.issues ?? []).every((issue) => issue.code === "too_big" && issue.origin === "string")
    );
  } catch (error) {
    if (error instanceof SyntaxError) return false;
    throw error;
  }
}
