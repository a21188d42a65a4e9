import { ContinuityError } from "@agent-continuity/core/errors";
import { sha256Hex } from "@agent-continuity/core/log/chain";
import { BriefCache } from "../brief-cache.ts";
import type { Db } from "../schema.ts";
import type { Caller } from "./caller.ts";
import { IS_LIVE } from "./live-tokens.ts";

export type TokenCaller = Caller & { token_id: string };

export function callersByTokenHash(db: Db): BriefCache<TokenCaller> {
  return new BriefCache<TokenCaller>(async (tokenHash) => {
    const row = await db
      .selectFrom("tokens")
      .innerJoin("users", "users.user_id", "tokens.user_id")
      .select([
        "token_id",
        "users.user_id",
        "name as user",
        "role",
        "projects",
        "tokens.created_at as token_created_at",
      ])
      .where("token_hash", "=", tokenHash)
      .where(IS_LIVE)
      .executeTakeFirst();
    if (row) return { ...row, direct: false };
    throw new ContinuityError("unauthenticated", "The token is unknown, revoked or expired.", {
      hint: "Ask an admin for a new one, then run: agent-continuity login URL",
    });
  });
}

export function authenticate(store: { callers: BriefCache<TokenCaller> }, token: string): Promise<TokenCaller> {
  return store.callers.get(sha256Hex(token));
}
