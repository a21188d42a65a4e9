import { name as nameSchema } from "@agent-continuity/core/events/fields";
import { SnapshotError } from "./refusal.ts";
import type { Class, SavedClass } from "./saved-class.ts";

export interface ProfileIdentity {
  readonly name: string;
  readonly version: string;
  /** A fingerprint of the code that gives the state its meaning. */
  readonly sourceHash: string;
}

export interface Migration<State extends object> {
  readonly from: Profile<object>;
  convert(old: object): State;
}

export interface ProfileDefinition<State extends object> extends ProfileIdentity {
  /** The class of the object that holds the whole state. It is one of `classes`. */
  root: Class<State>;
  /** Each class under the name that snapshots know it by, which therefore outlives a renaming or a minifier. */
  classes: Record<string, SavedClass>;
  /** Whether the agent has come to its end. */
  isTerminal?(state: State): boolean;
  migrations?: readonly Migration<NoInfer<State>>[];
}

export interface NamedClass extends SavedClass {
  readonly name: string;
}

export interface Profile<State extends object> extends ProfileIdentity {
  readonly root: NamedClass;
  readonly byName: ReadonlyMap<string, NamedClass>;
  readonly byPrototype: ReadonlyMap<object, NamedClass>;
  readonly migrations: readonly Migration<State>[];
  isTerminal(state: State): boolean;
}

/** Declares what a program's snapshots may hold. Whatever it does not declare is refused, both ways. */
export function defineProfile<State extends object>(definition: ProfileDefinition<State>): Profile<State> {
  const { name, version, sourceHash, migrations = [] } = definition;
  for (const [key, value] of Object.entries({ name, version, sourceHash })) {
    if (!nameSchema.safeParse(value).success) {
      throw new SnapshotError("invalid_profile", key, "Expected a text of 1 to 200 printable characters");
    }
  }
  const classes = Object.entries(definition.classes).map(([key, saved]) => ({ ...saved, name: key }));
  const byPrototype = new Map(classes.map((saved) => [saved.prototype, saved]));
  if (byPrototype.size < classes.length) {
    throw new SnapshotError("invalid_profile", "classes", "A class is declared under two names");
  }
  const root = byPrototype.get(definition.root.prototype);
  if (!root) throw new SnapshotError("invalid_profile", "root", "The root's class is not among the classes");

  const byName = new Map(classes.map((saved) => [saved.name, saved]));
  const isTerminal = (state: State): boolean => definition.isTerminal?.(state) ?? false;
  return { name, version, sourceHash, root, byName, byPrototype, migrations, isTerminal };
}

/** A way from an older profile's state to this one's. `convert` gets a private copy, which it may change. */
export function migration<Old extends object, State extends object>(
  from: Profile<Old>,
  convert: (old: Old) => State,
): Migration<State> {
  return { from, convert };
}

export function isSameProfile(a: ProfileIdentity, b: ProfileIdentity): boolean {
  return a.name === b.name && a.version === b.version && a.sourceHash === b.sourceHash;
}
