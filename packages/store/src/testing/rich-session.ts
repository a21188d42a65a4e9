import { sha256Hex } from "@agent-continuity/core/log/chain";
import { randomId } from "../random.ts";
import { message, startTask, type User } from "./test-store.ts";

export const base64 = (text: string) => Buffer.from(text).toString("base64");

export function addArtifact(user: User, session_id: string, content: string, meta = {}) {
  const file = { kind: "note", path: "notes.md", sha256: sha256Hex(content), size: Buffer.byteLength(content), meta };
  return user.addArtifact({ session_id, ...file, content_base64: base64(content) });
}

export function saveSnapshot(user: User, session_id: string, content: string, options = {}) {
  return user.saveSnapshot({
    session_id,
    profile: "learner",
    profile_version: "1",
    content_base64: base64(content),
    ...options,
  });
}

/** A session with some of everything: forks of forks, a takeover, a side branch, blobs, a handoff and a live lease. */
export async function richSession(owner: User, colleague: User) {
  const first = await startTask(owner, {}, { title: "Fix the cart \0 total 购物车" });
  const { session_id } = first;
  await owner.acquireLease({ session_id, agent: "claude" });
  await first.say("Fix the cart total.", "Never use floats. \ud83d");
  await first.append({
    event_id: randomId("evt"),
    type: "run.finished",
    status: "partial",
    stop_reason: "usage_limit",
  });
  await addArtifact(owner, session_id, "remember the discount");
  const snapshot = await saveSnapshot(owner, session_id, "private state");
  await owner.grantSnapshot({ snapshot_id: snapshot.snapshot_id, user: colleague.caller.user });

  await colleague.acquireLease({ session_id, agent: "codex", force: true });
  await owner.appendEvents({ session_id, run_id: first.run_id, events: [message("written offline")], late: true });
  await (await startTask(colleague, { session_id, agent: "codex" })).say("Carrying on.");
  await owner.createBranch({ session_id, branch: "main", name: "trial", position: 4 });
  await (await startTask(owner, { session_id })).say("Try a loop.");
  await owner.createBranch({ session_id, name: "trial-of-trial" });
  await owner.handOff({ session_id, to: colleague.caller.user, note: "Yours." });
  await owner.updateSession({ session_id, title: "Cart total" });
  return { session_id, snapshot };
}
