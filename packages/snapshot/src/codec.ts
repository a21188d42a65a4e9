import { decodeGraph } from "./decode.ts";
import { type Document, type Header, readDocument, type Snapshot, writeDocument } from "./document.ts";
import { encodeGraph } from "./encode.ts";
import { assertFields } from "./field-check.ts";
import { isSameProfile, type Profile, type ProfileIdentity } from "./profile.ts";
import { quoted, SnapshotError } from "./refusal.ts";

/** What a snapshot says about an individual, beside its state. */
export type Standing = Omit<Header, "profile">;

export interface Restored<State> {
  state: State;
  standing: Standing;
  /** Every object of the state. */
  objects: object[];
}

export function captureState<State extends object>(
  profile: Profile<State>,
  state: State,
  standing: Standing,
): Snapshot {
  const graph = encodeGraph(profile, state);
  assertFields(profile, graph);
  const { name, version, sourceHash: source_hash } = profile;
  const terminal = standing.terminal || profile.isTerminal(state);
  return writeDocument({ ...standing, terminal, profile: { name, version, source_hash } }, graph);
}

export function restoreState<State extends object>(
  profile: Profile<State>,
  bytes: Uint8Array,
  expectedSha256: string,
): Restored<State> {
  const document = readDocument(bytes, expectedSha256);
  if (!isSameProfile(profile, identityOf(document.header))) throw wrongProfile(profile, document.header);
  return restoreDocument(profile, document);
}

export function restoreDocument<State extends object>(profile: Profile<State>, document: Document): Restored<State> {
  const graph = decodeGraph(profile, document.table);
  assertFields(profile, graph);
  const state = graph.objects[0] as State;
  const { terminal, lineage, origin } = document.header;
  if (!terminal && profile.isTerminal(state)) {
    throw new SnapshotError("malformed", "header.terminal", "The state is terminal, but the header denies it");
  }
  return { state, standing: { terminal, lineage, origin }, objects: graph.objects };
}

export function identityOf({ profile }: Header): ProfileIdentity {
  return { name: profile.name, version: profile.version, sourceHash: profile.source_hash };
}

export function wrongProfile(profile: ProfileIdentity, { profile: found }: Header): SnapshotError {
  const differs = (field: string, theirs: string, ours: string): [string, string] => [
    `header.profile.${field}`,
    `The snapshot's profile has the ${field} ${quoted(theirs)}, not ${quoted(ours)}`,
  ];
  if (found.name !== profile.name) {
    return new SnapshotError("unsupported_profile", ...differs("name", found.name, profile.name));
  }
  return found.version === profile.version
    ? new SnapshotError("migration_required", ...differs("source_hash", found.source_hash, profile.sourceHash))
    : new SnapshotError("migration_required", ...differs("version", found.version, profile.version));
}
