// The events that are neither talk nor tools, in words.
import type { EventType } from "@agent-continuity/core/events/event";
import { noteLines } from "@agent-continuity/core/events/note-lines";
import { usageRemark } from "@agent-continuity/core/events/remarks";
import { agentTitle } from "../parts/agent.tsx";
import { counted } from "../parts/wording.ts";
import { fileCount } from "../work/file-count.ts";
import type { ShownEvent } from "./shown-event.ts";

type PlainType = Exclude<EventType, `${"message" | "tool" | "run"}.${string}`>;
export type PlainEvent = ShownEvent<PlainType>;

type Branches = readonly { branch_id: string; name: string }[];

const LEASE_ENDINGS = { released: "was released", expired: "expired", taken_over: "was taken over" };

const SENTENCES: { [T in PlainType]: (event: ShownEvent<T>, branches: Branches) => string } = {
  "plan.updated": ({ mode }) => (mode === "merge" ? "The plan changed" : "Plan"),
  "plan.approved": ({ author }) => `${author} approved the plan`,
  "context.compacted": () => "The agent shortened its context",
  "usage.reported": (usage) => `A reply used ${usageRemark(usage)}`,
  "session.created": ({ author, project }) => `${author} created the session in ${project}`,
  "session.renamed": ({ author, title }) => `${author} renamed the session to “${title}”`,
  "session.status_changed": ({ author, status }) =>
    `${author} ${status === "active" ? "reopened" : status} the session`,
  "session.visibility_changed": ({ author, visibility }) =>
    `${author} made the session ${visibility === "private" ? "private" : "visible to its project"}`,
  "session.transferred": ({ author, to }) => `${author} made ${to} the owner`,
  "session.moved": ({ author }) => `${author} moved the session here from another store`,
  "session.sealed": ({ author, moved_to }) =>
    moved_to === null ? "The move was undone" : `${author} moved the session to ${moved_to}`,
  "erasure.applied": ({ author, remainders }) => `${author} erased text from ${counted(remainders.length, "event")}`,
  "branch.created": ({ author, name, reason }) =>
    reason === "manual" ? `${author} forked the branch ${name}` : `The branch ${name} starts here (${reason})`,
  "branch.switched": ({ author }) => `${author} switched to this branch`,
  "branch.merged": ({ author, from_branch_id }, branches) => {
    const name = branches.find(({ branch_id }) => branch_id === from_branch_id)?.name;
    return `${author} merged ${name ?? "another branch"} into this branch`;
  },
  "note.written": ({ author, by }) => (by ? `${author}'s agent proposed a note` : `${author} wrote the note`),
  "note.confirmed": ({ author }) => `${author} confirmed the note`,
  "note.declined": ({ author }) => `${author} declined a rule that was offered as a note`,
  "lease.acquired": ({ author, agent }) => `${author} took the lease for ${agentTitle(agent)}`,
  "lease.ended": ({ reason }) => `The lease ${LEASE_ENDINGS[reason]}`,
  "checkpoint.noted": ({ author }) => `${author} noted a checkpoint`,
  "handoff.offered": ({ author, to }) => `${author} handed off${to ? ` to ${to}` : ""}`,
  "handoff.answered": ({ author, answer }) => `${author} ${answer} the handoff`,
  "artifact.added": ({ author, kind, path }) => `${author} added the artifact ${path} (${kind})`,
  "snapshot.saved": ({ author, profile }) => `${author} saved a snapshot of ${profile}`,
  "snapshot.granted": ({ author, user }) => `${author} let ${user} load a snapshot`,
  "snapshot.revoked": ({ author, user }) => `${author} withdrew a snapshot from ${user}`,
  "workspace.captured": (work) =>
    `Work recorded: ${counted(fileCount(work), "changed file")}, ${counted(work.unpushed_commits, "unpushed commit")}`,
};

export function sentenceOf(event: PlainEvent, branches: Branches): string {
  // A server that was upgraded under an open page may send a type that is new.
  const sentence = SENTENCES[event.type] as ((event: PlainEvent, branches: Branches) => string) | undefined;
  return sentence?.(event, branches) ?? event.type;
}

/** What goes under the sentence. */
export function detailOf(event: PlainEvent): string | undefined {
  if (event.type === "context.compacted") return event.summary;
  if (event.type === "plan.approved") return event.text;
  if (event.type === "handoff.offered" || event.type === "handoff.answered" || event.type === "branch.merged")
    return event.note;
  if (event.type !== "checkpoint.noted") return undefined;
  return noteLines({ ...event, drop: event.drop?.map(originOf), done: event.done?.map(originOf) }).join("\n");
}

/** The page shows no item's id, but an id holds the position that its item came from. */
function originOf(id: string): string {
  return id.replace(/^[a-z](\d+).*/, "an item from #$1");
}
