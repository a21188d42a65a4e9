import { captureState, identityOf, restoreDocument, wrongProfile } from "./codec.ts";
import { readDocument, type Snapshot } from "./document.ts";
import { isSameProfile, type Migration, type Profile, type ProfileIdentity } from "./profile.ts";
import { SnapshotError } from "./refusal.ts";

/** Takes a snapshot of an older profile through the registered migrations. The result is a new one that names it. */
export function migrateSnapshot<State extends object>(
  profile: Profile<State>,
  bytes: Uint8Array,
  expectedSha256: string,
): Snapshot {
  const document = readDocument(bytes, expectedSha256);
  const found = identityOf(document.header);
  if (isSameProfile(profile, found)) {
    throw new SnapshotError("unsupported_profile", "header.profile", "The snapshot is of this profile already");
  }
  const route = routeFrom(found, profile);
  if (!route?.[0]) throw wrongProfile(profile, document.header);

  const { state: oldest, standing } = restoreDocument(route[0].from, document);
  const state = route.reduce((old, step) => step.convert(old), oldest) as State;
  const origin = { sha256: expectedSha256.toLowerCase(), profile: document.header.profile };
  return captureState(profile, state, { ...standing, origin });
}

/** The migrations that lead from `source` to `target`, oldest first. */
function routeFrom(source: ProfileIdentity, target: Profile<object>): Migration<object>[] | null {
  const direct = target.migrations.find(({ from }) => isSameProfile(from, source));
  if (direct) return [direct];
  for (const last of target.migrations) {
    const earlier = routeFrom(source, last.from);
    if (earlier) return [...earlier, last];
  }
  return null;
}
