import { ContinuityError, type ErrorCode } from "@agent-continuity/core/errors";

const REFUSALS = {
  unknown_class: ["invalid_input", "Declare the class in the profile, or keep its objects out of the state."],
  unknown_field: ["invalid_input", "Declare the field in the profile, or keep it out of the state."],
  unknown_extension: ["invalid_input", "Snapshots hold only plain data fields, and only what this release can read."],
  missing_field: ["invalid_input", "Set the field, or declare it optional."],
  invalid_field: ["invalid_input", "Correct the value, or its schema in the profile."],
  unsupported_value: ["invalid_input", "Keep only data in the state; behaviour belongs in methods."],
  forbidden_key: ["invalid_input", "Use a Map where any string may be a key."],
  dangling_reference: ["integrity_failure", "Load another copy of the snapshot."],
  malformed: ["integrity_failure", "Load another copy of the snapshot."],
  hash_mismatch: ["integrity_failure", "Give the SHA-256 that saving returned, or load another copy of the snapshot."],
  unsupported_profile: ["invalid_input", "Restore it with the profile that captured it."],
  migration_required: ["conflict", "Register a migration in the profile, and call migrateSnapshot."],
  invalid_profile: ["invalid_input", "Correct the definition given to defineProfile."],
  mid_turn: ["conflict", "Capture between turns, or wait with captureAtTurnEnd."],
  terminal: ["conflict", "Restore or fork a snapshot from before the end."],
  limit_exceeded: ["limit_exceeded", "Keep bulk data outside the state, or in typed arrays."],
} as const satisfies Record<string, readonly [ErrorCode, string]>;

export type RefusalReason = keyof typeof REFUSALS;

/** Why a state was not captured or restored. Its message never quotes a value, since the state is private. */
export class SnapshotError extends ContinuityError {
  override readonly name: string = "SnapshotError";
  readonly reason: RefusalReason;
  /** The field, such as `$.body.energy`. `$` is the state's root, and `header` the snapshot's header. */
  readonly path: string;

  constructor(reason: RefusalReason, path: string, problem: string) {
    const [code, hint] = REFUSALS[reason];
    super(code, `${problem} (at ${path}).`, { hint });
    this.reason = reason;
    this.path = path;
  }
}

const MAX_QUOTED_CHARS = 80;

/** A name from a state or a file, made safe to show. */
export function quoted(name: string): string {
  return JSON.stringify(name.length > MAX_QUOTED_CHARS ? `${name.slice(0, MAX_QUOTED_CHARS)}…` : name);
}
