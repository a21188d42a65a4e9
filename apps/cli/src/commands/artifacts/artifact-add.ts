import { realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { ContinuityError } from "@agent-continuity/core/errors";
import { LIMITS } from "@agent-continuity/core/limits";
import { sha256Hex } from "@agent-continuity/core/log/chain";
import { whyCredential } from "@agent-continuity/core/redaction/files/credential-file";
import { createRedactor, type Redactor } from "@agent-continuity/core/redaction/redactor";
import { decodeLeniently } from "@agent-continuity/home/text-file";
import { type Command, defineCommand } from "../../command.ts";
import type { Context } from "../../context.ts";
import { branchOption, sessionArgument } from "../../id-parameters.ts";
import { flag, option, repeated, required } from "../../parameters.ts";
import { readBytes } from "../../text-input.ts";
import { digestFile, recordedPath } from "./local-file.ts";

export const command: Command = defineCommand({
  summary: "Record a file's path, SHA-256 and size",
  details:
    "Packets name a branch's artifacts. The content is stored only with --copy, and then exactly, so a file that is a credential, by its name, type or content, is refused.",
  parameters: {
    session: sessionArgument,
    kind: required(option("K", "What it is, such as report or patch")),
    path: required(option("P", "The file")),
    meta: repeated("K=V", "A fact about it"),
    copy: flag("Store its content too, up to 64 MiB"),
    allowSecrets: flag("Copy it even if it seems to hold a secret"),
    branch: branchOption,
  },
  examples: ["agent-continuity artifact-add sess_4f2a --kind report --path coverage.txt --meta tool=jest --copy"],
  async run({ session, kind, path, meta, copy, allowSecrets, branch }, context) {
    if (allowSecrets && !copy) throw new ContinuityError("invalid_input", "--allow-secrets needs --copy.");
    if (!statSync(path).isFile()) throw new ContinuityError("invalid_input", `${path} is not a plain file.`);
    const described = { kind, path: recordedPath(path, context.cwd), meta: Object.fromEntries(meta.map(splitPair)) };
    const content = copy ? await readCopy(resolve(path), allowSecrets, context) : await digestFile(path);
    return { data: await context.client.addArtifact({ session_id: session, branch, ...described, ...content }) };
  },
});

function splitPair(pair: string): [string, string] {
  const equals = pair.indexOf("=");
  if (equals < 1) throw new ContinuityError("invalid_input", "--meta must be a name, then =, then a value.");
  return [pair.slice(0, equals), pair.slice(equals + 1)];
}

async function readCopy(file: string, allowSecrets: boolean, { client }: Context) {
  const bytes = await readBytes(file, "A copied artifact", LIMITS.blobBytes);
  const why = allowSecrets ? null : whyRefused(file, bytes, createRedactor((await client.getSettings()).redaction));
  if (why) {
    throw new ContinuityError("invalid_input", `${file} ${why}, and a copy is never redacted.`, {
      hint: "Take the secret out, or leave out --copy. To store it as it is, add --allow-secrets.",
    });
  }
  return { sha256: sha256Hex(bytes), size: bytes.length, content_base64: bytes.toString("base64") };
}

/** Stricter than for recorded work, which lets likely examples pass: here one option overrules a false alarm. */
function whyRefused(file: string, content: Buffer, redactor: Redactor): string | null {
  if (redactor.findsSecret(decodeLeniently(content))) return "seems to hold a secret";
  return whyCredential({ path: realpathSync(file), content }, redactor);
}
