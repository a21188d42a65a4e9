import { randomId } from "../random.ts";
import type { Db } from "../schema.ts";
import type { Store } from "../store.ts";
import { type Caller, notFound } from "./caller.ts";

/** The caller on the private socket, where file permissions have already decided who gets in. */
export async function localCaller(store: Store, name: string): Promise<Caller> {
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
  if (!(await findUser(db, name))) throw notFound(`User ${name}`, "A user exists once an admin has made them a token.");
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
