import type { Finding } from "@agent-continuity/core/wire/maintenance";
import { type Caller, isStoreAdmin, visibleTo } from "../access/caller.ts";
import type { Handlers } from "../handlers.ts";
import { storedSessionIds } from "../log/stored.ts";
import type { Db } from "../schema.ts";
import { loadSession } from "../sessions/load.ts";
import { auditSession } from "./audit.ts";

const MAX_FINDINGS = 1000;

export const verifyOperations: Handlers<"verify"> = {
  async verify({ db }, caller, { session_id, expect_head }) {
    if (session_id) await loadSession(db, caller, session_id);
    const sessionIds = session_id ? [session_id] : await verifiableSessionIds(db, caller);

    const findings: Finding[] = [];
    let events = 0;
    let hasHead = expect_head === undefined;
    for (const id of sessionIds) {
      let audit = await auditSession(db, id, expect_head);
      // An erasure or a prune that commits during an audit looks like damage. Real damage is there a second time.
      if (audit.findings.length > 0) audit = await auditSession(db, id, expect_head);
      if (findings.length < MAX_FINDINGS) findings.push(...audit.findings);
      events += audit.events;
      hasHead ||= audit.hasHash;
    }
    if (!hasHead) {
      const message = `No event has the hash ${expect_head}: the history was rewritten or cut short, or the hash is another's.`;
      findings.push({ kind: "unknown_head", session_id: session_id ?? null, branch_id: null, position: null, message });
    }
    return { valid: findings.length === 0, sessions: sessionIds.length, events, findings };
  },
};

/** A store's admin, who can back it all up, verifies it all. A finding names a place, and shows nothing of its text. */
async function verifiableSessionIds(db: Db, caller: Caller): Promise<string[]> {
  const direct = caller.direct || isStoreAdmin(caller);
  const rows = await db
    .selectFrom("sessions")
    .select("session_id")
    .where(visibleTo({ ...caller, direct }))
    .orderBy("session_id")
    .execute();
  const unlisted = direct ? await storedSessionIds(db) : [];
  return [...new Set([...rows.map((row) => row.session_id), ...unlisted])];
}
