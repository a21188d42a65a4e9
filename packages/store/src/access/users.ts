import { ContinuityError } from "@agent-continuity/core/errors";
import { isSameName } from "@agent-continuity/core/session/access";
import { sql, type SqlBool } from "kysely";
import { randomId } from "../random.ts";
import type { Db } from "../schema.ts";
import { type Caller, notFound } from "./caller.ts";

/** The caller on the private socket, where file permissions have already decided who gets in. */
export async function localCaller(store: { db: Db }, name: string): Promise<Caller> {
  return { user_id: await ensureUser(store.db, name), user: name, role: "admin", projects: null, direct: true };
}

/** Two racing calls may make two ids for one name, which is harmless: access goes by name. */
export async function ensureUser(db: Db, name: string): Promise<string> {
  const known = await findUser(db, name);
  if (known) return known;
  const user_id = randomId("usr");
  await db.insertInto("users").values({ user_id, name }).execute();
  return user_id;
}

export async function assertUserExists(db: Db, name: string): Promise<void> {
  if (await findUser(db, name)) return;
  const meant = (await namesOfPeople(db)).find((known) => isSameName(known, name));
  if (meant === undefined) throw notFound(`User ${name}`, "A user exists once an admin has made them a token.");
  throw new ContinuityError(
    "not_found",
    `User ${JSON.stringify(name)} was not found, but ${JSON.stringify(meant)} exists.`,
  );
}

/** Whoever was given a token or owns a session. An account that only ran commands on the database is nobody here. */
export async function namesOfPeople(db: Db): Promise<string[]> {
  const rows = await db
    .selectFrom("users")
    .select("name")
    .distinct()
    .where(sql<SqlBool>`user_id in (select user_id from tokens) or name in (select owner from sessions)`)
    .execute();
  return rows.map(({ name }) => name).sort((one, other) => one.localeCompare(other, "en"));
}

/** Whom a token is made for. A near miss is refused: it may be the same person, or someone who must not get their sessions. */
export async function nameForToken(db: Db, given: string): Promise<string> {
  const people = await namesOfPeople(db);
  if (people.includes(given)) return given;
  if (isSameName(given, "")) throw new ContinuityError("invalid_input", "A user's name must not be blank.");
  const known = people.find((name) => isSameName(name, given));
  if (known === undefined) return given.trim();
  const message = `There is already a user ${JSON.stringify(known)}, and ${JSON.stringify(given)} would be mistaken for them.`;
  throw new ContinuityError("conflict", message, {
    hint: "For that person, spell the name the same way. For someone else, choose another.",
  });
}

async function findUser(db: Db, name: string): Promise<string | undefined> {
  const row = await db
    .selectFrom("users")
    .select("user_id")
    .where("name", "=", name)
    .orderBy("user_id")
    .executeTakeFirst();
  return row?.user_id;
}
