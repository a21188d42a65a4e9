// What the tokens that still work allow: who can take a handoff, and whether anyone can administer the store.
import { ContinuityError } from "@agent-continuity/core/errors";
import { type RawBuilder, sql, type SqlBool } from "kysely";
import type { Db } from "../schema.ts";
import type { Caller } from "./caller.ts";
import { assertUserExists } from "./users.ts";

export const IS_LIVE: RawBuilder<SqlBool> = sql<SqlBool>`
  revoked_at is null and (expires_at is null or expires_at > clock_timestamp())`;

/** Refuses a user who has no token that lets them write in the project. */
export async function assertCanCarryOn(db: Db, caller: Caller, user: string, project: string): Promise<void> {
  if (user === caller.user) return;
  // A store of one's own has no accounts, and a name there is only a label.
  if (caller.direct && !(await db.selectFrom("tokens").select("token_id").limit(1).executeTakeFirst())) return;
  await assertUserExists(db, user);

  const tokens = await db
    .selectFrom("tokens")
    .innerJoin("users", "users.user_id", "tokens.user_id")
    .select(["role", "projects"])
    .where("name", "=", user)
    .where(IS_LIVE)
    .execute();
  const inProject = tokens.filter(({ projects }) => projects?.includes(project) ?? true);
  const refusal = (reason: string) =>
    new ContinuityError("conflict", `${user} cannot take this task on: ${reason}.`, {
      hint: "Choose someone else, or ask an admin for a writer's token for them (admin token-create).",
    });
  if (tokens.length === 0) throw refusal("they are disabled, or their tokens have expired");
  if (inProject.length === 0) throw refusal(`they have no access to the project ${project}`);
  if (inProject.every(({ role }) => role === "reader")) throw refusal(`they may only read the project ${project}`);
}

/** Changes to tokens take turns: two admins who disable each other at once must not each count on the other. */
export function changingTokens<T>(db: Db, change: (db: Db) => Promise<T>): Promise<T> {
  return db.transaction().execute(async (transaction) => {
    await sql`lock table tokens in share row exclusive mode`.execute(transaction);
    return change(transaction);
  });
}

/** Runs a change to tokens, and undoes it if nobody could make tokens afterwards. Who holds the database always can. */
export function keepingAnAdmin<T>(db: Db, caller: Caller, change: (db: Db) => Promise<T>): Promise<T> {
  return changingTokens(db, async (transaction) => {
    const result = await change(transaction);
    const admin = await transaction
      .selectFrom("tokens")
      .select("token_id")
      .where("role", "=", "admin")
      .where("projects", "is", null)
      .where(IS_LIVE)
      .executeTakeFirst();
    if (admin || caller.direct) return result;
    throw new ContinuityError("conflict", "This would take the last admin's rights away, so nothing was changed.", {
      hint: "Make another first: agent-continuity admin token-create --user NAME --role admin",
    });
  });
}
