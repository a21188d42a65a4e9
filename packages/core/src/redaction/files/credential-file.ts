// Decides whether a file may travel with a task's work. A file held back is work that does not arrive, so a name or a
// value counts here only where it is likely to open something.
import { LIMITS } from "../../limits.ts";
import { type Allowance, membersOf, UnsearchableArchive } from "./archives.ts";
import { credentialByName } from "./file-names.ts";
import { type CandidateFile, credentialInText, type SecretFinder } from "./file-text.ts";
import { credentialByFormat } from "./key-formats.ts";

const MAX_ARCHIVE_DEPTH = 4;
const MAX_ARCHIVE_MEMBERS = 20_000;

/**
 * Why the file is a credential, as words that can follow its name ("is a PKCS #12 keystore"), or null if it is none.
 * The words never quote a secret. What cannot be searched within the limits counts as a credential.
 */
export function whyCredential(file: CandidateFile, finder: SecretFinder): string | null {
  if (file.content.length > LIMITS.blobBytes) return "is too large to search for secrets";
  try {
    return judge(file, finder, { bytes: LIMITS.blobBytes, members: MAX_ARCHIVE_MEMBERS }, 0);
  } catch (error) {
    if (error instanceof UnsearchableArchive) return `is an archive that could not be searched: ${error.message}`;
    throw error;
  }
}

function judge(file: CandidateFile, finder: SecretFinder, allowance: Allowance, depth: number): string | null {
  const { path, published } = file;
  const content = Buffer.from(file.content.buffer, file.content.byteOffset, file.content.length);
  if (published && content.equals(published)) return null;
  if (finder.secretsIn(path).length > 0) return "has a secret in its name";
  const byName = content.length > 0 ? credentialByName(path) : null;
  if (byName && !(published && byName.isSettings)) return `is ${byName.what}, by its name`;
  const byFormat = credentialByFormat(content);
  if (byFormat) return `is ${byFormat}`;

  const members = membersOf(path, content, allowance);
  if (!members) return credentialInText(file, finder);
  if (depth === MAX_ARCHIVE_DEPTH) throw new UnsearchableArchive("it is nested too deeply");
  for (const member of members) {
    const why = judge(member, finder, allowance, depth + 1);
    if (!why) continue;
    return `packs ${finder.secretsIn(member.path).length > 0 ? "a file" : JSON.stringify(member.path)}, which ${why}`;
  }
  return null;
}
