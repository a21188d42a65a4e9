import { randomBytes } from "node:crypto";
import { sha256Hex } from "@agent-continuity/core/log/chain";
import type { TokenView } from "@agent-continuity/core/wire/admin";
import { type Expression, sql, type SqlBool, type UpdateQueryBuilder, type UpdateResult } from "kysely";
import type { Handlers } from "../handlers.ts";
import { randomId } from "../random.ts";
import type { Database, Db } from "../schema.ts";
import { assertStoreAdmin, notFound } from "./caller.ts";
import { changingTokens, IS_LIVE, keepingAnAdmin } from "./live-tokens.ts";
import { assertUserExists, ensureUser, nameForToken } from "./users.ts";

export const tokenOperations: Handlers<"createToken" | "listTokens" | "revokeToken" | "disableUser"> = {
  async createToken({ db }, caller, { user, role, projects, expires_days }) {
    assertStoreAdmin(caller);
    const token = `act_${randomBytes(32).toString("hex")}`;
    const token_id = randomId("tok");
    await changingTokens(db, async (within) =>
      within
        .insertInto("tokens")
        .values({
          token_id,
          token_hash: sha256Hex(token),
          user_id: await ensureUser(within, await nameForToken(within, user)),
          role,
          projects: projects ?? null,
          expires_at: sql`clock_timestamp() + ${expires_days ?? null}::float8 * interval '1 day'`,
        })
        .execute(),
    );
    return { ...(await viewToken(db, token_id)), token };
  },

  async listTokens({ db }, caller) {
    assertStoreAdmin(caller);
    return { tokens: await viewTokens(db) };
  },

  async revokeToken({ db, callers }, caller, { token_id }) {
    assertStoreAdmin(caller);
    await keepingAnAdmin(db, caller, (within) => revocation(within).where("token_id", "=", token_id).execute());
    callers.clear();
    return viewToken(db, token_id);
  },

  async disableUser({ db, callers }, caller, { user }) {
    assertStoreAdmin(caller);
    await assertUserExists(db, user);
    const ids = db.selectFrom("users").select("user_id").where("name", "=", user);
    const revoked = await keepingAnAdmin(db, caller, (within) =>
      revocation(within).where("user_id", "in", ids).returning("token_id").execute(),
    );
    callers.clear();
    return { user, revoked: revoked.length };
  },
};

export function revocation(db: Db): UpdateQueryBuilder<Database, "tokens", "tokens", UpdateResult> {
  return db
    .updateTable("tokens")
    .set({ revoked_at: sql`clock_timestamp()` })
    .where("revoked_at", "is", null);
}

async function viewToken(db: Db, tokenId: string): Promise<TokenView> {
  const [view] = await viewTokens(db, sql`token_id = ${tokenId}`);
  if (!view) throw notFound(`Token ${tokenId}`);
  return view;
}

export function viewLiveTokens(db: Db): Promise<TokenView[]> {
  return viewTokens(db, IS_LIVE);
}

async function viewTokens(db: Db, only?: Expression<SqlBool>): Promise<TokenView[]> {
  let query = db
    .selectFrom("tokens")
    .innerJoin("users", "users.user_id", "tokens.user_id")
    .select(["token_id", "name as user", "role", "projects", "created_at", "expires_at", "revoked_at"])
    .orderBy("created_at");
  if (only) query = query.where(only);
  return (await query.execute()).map((row) => ({
    ...row,
    created_at: row.created_at.toISOString(),
    expires_at: row.expires_at?.toISOString() ?? null,
    revoked_at: row.revoked_at?.toISOString() ?? null,
  }));
}
