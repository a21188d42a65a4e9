import { createHmac, randomBytes } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import type { Fingerprint } from "@agent-continuity/agents/transcript/reader";
import { writeDurably } from "@agent-continuity/home/durable-write";
import { privateFolder } from "@agent-continuity/home/paths";

/** Hashes under a key that stays in the home folder, so that no one can test a guess at a text against an id. */
export function homeFingerprint(home: string): Fingerprint {
  let key: Buffer | undefined;
  return (...parts) => {
    const mac = createHmac("sha256", (key ??= homeKey(home)));
    for (const part of parts) mac.update(`${part.length}:`).update(part);
    return mac.digest("hex");
  };
}

export function homeKey(home: string): Buffer {
  const file = path.join(privateFolder(home), "import.key");
  try {
    if (!existsSync(file)) writeDurably(file, randomBytes(32), { overwrite: false });
  } catch (error) {
    // Another import may have made it first.
    if (!existsSync(file)) throw error;
  }
  return readFileSync(file);
}
