import type { Body, EventType, Fact } from "./event.ts";

/** The fields that hold what people and tools wrote. Redaction and erasure change these, and leave the structure. */
export const TEXT_FIELDS = {
  "message.user": ["text", "question"],
  "message.assistant": ["text"],
  "tool.called": ["name", "input", "intent"],
  "tool.returned": ["output", "edits"],
  "plan.updated": ["items"],
  "plan.approved": ["text"],
  "context.compacted": ["summary"],
  "usage.reported": ["model"],
  "run.started": ["agent", "model", "cwd", "work_tree", "git_branch"],
  "run.finished": ["detail"],
  "session.created": ["title"],
  "session.renamed": ["title"],
  "session.status_changed": [],
  "session.visibility_changed": [],
  "session.transferred": [],
  "session.moved": [],
  "session.sealed": ["moved_to"],
  "erasure.applied": [],
  "branch.created": ["name"],
  "branch.switched": [],
  "branch.merged": ["note"],
  "note.written": ["text"],
  "note.confirmed": [],
  "note.declined": [],
  "lease.acquired": ["agent"],
  "lease.ended": [],
  "checkpoint.noted": ["summary", "decisions", "next_actions", "goal", "rules"],
  "handoff.offered": ["note"],
  "handoff.answered": ["note"],
  "artifact.added": ["kind", "path", "meta"],
  "snapshot.saved": ["profile", "profile_version"],
  "snapshot.granted": [],
  "snapshot.revoked": [],
  "workspace.captured": [
    "git_branch",
    "changed_files",
    "withheld_files",
    "left_out",
    "included_files",
    "excluded_paths",
    "uncommitted_files",
    "changes",
    "work_tree",
    "folder",
    "unrecorded",
  ],
} as const satisfies { [T in EventType]: readonly (keyof Body<T> & string)[] };

/** A copy of `fact` with each of its text fields passed through `change`, which must keep the field's shape. */
export function mapTextFields<F extends Fact>(fact: F, change: (value: unknown, field: string) => unknown): F {
  const changed = { ...fact };
  for (const field of TEXT_FIELDS[fact.type]) {
    const value: unknown = Reflect.get(fact, field);
    if (value !== undefined && value !== null) Reflect.set(changed, field, change(value, field));
  }
  return changed;
}
