import { randomBytes } from "node:crypto";
import { ContinuityError } from "@agent-continuity/core/errors";
import { sha256Hex } from "@agent-continuity/core/log/chain";

export const LINK_LIFE_MS: number = 5 * 60_000;
const HINT = "Run `agent-continuity ui` for a new link.";

/** One-time codes, and the credentials that they were exchanged for. Only hashes are kept, and only in memory. */
export class Passes {
  readonly #expiryByCode = new Map<string, number>();
  readonly #credentials = new Set<string>();
  readonly #now: () => number;

  constructor(now: () => number = Date.now) {
    this.#now = now;
  }

  issueCode(): string {
    const code = newSecret();
    this.#expiryByCode.set(sha256Hex(code), this.#now() + LINK_LIFE_MS);
    return code;
  }

  hasUnusedCode(): boolean {
    this.#dropExpired();
    return this.#expiryByCode.size > 0;
  }

  exchange(code: string): string {
    this.#dropExpired();
    if (!this.#expiryByCode.delete(sha256Hex(code))) {
      throw new ContinuityError("unauthenticated", "This link has expired or was already used.", { hint: HINT });
    }
    const credential = newSecret();
    this.#credentials.add(sha256Hex(credential));
    return credential;
  }

  assertValid(credential = ""): void {
    if (this.#credentials.has(sha256Hex(credential))) return;
    throw new ContinuityError("unauthenticated", "This browser is not signed in.", { hint: HINT });
  }

  #dropExpired(): void {
    for (const [hash, expiry] of this.#expiryByCode) {
      if (expiry <= this.#now()) this.#expiryByCode.delete(hash);
    }
  }
}

function newSecret(): string {
  return randomBytes(32).toString("base64url");
}
