import { ContinuityError } from "@agent-continuity/core/errors";
import { canonicalJson } from "@agent-continuity/core/json/canonical";
import { assertSafePattern } from "@agent-continuity/core/redaction/pattern-check";
import { createRedactor } from "@agent-continuity/core/redaction/redactor";
import { type StoreSettings, storeSettings } from "@agent-continuity/core/settings";
import { validated } from "@agent-continuity/core/wire/validate";
import { assertStoreAdmin } from "./access/caller.ts";
import type { Handlers } from "./handlers.ts";
import type { Db } from "./schema.ts";
import type { Policy } from "./store.ts";

const KEYS = Object.entries(storeSettings.parse({})).flatMap(([group, settings]) =>
  Object.keys(settings).map((name) => `${group}.${name}`),
);

export async function loadPolicy(db: Db): Promise<Policy> {
  const settings = await readSettings(db);
  return { settings, redactor: createRedactor(settings.redaction) };
}

export async function readSettings(db: Db): Promise<StoreSettings> {
  const rows = await db.selectFrom("settings").selectAll().execute();
  return storeSettings.parse(nest(rows.map(({ key, value }) => [key, JSON.parse(value)])));
}

export const settingsOperations: Handlers<"getSettings" | "setSetting"> = {
  getSettings: ({ db }) => readSettings(db),

  async setSetting({ db, policy }, caller, { key, value }) {
    assertStoreAdmin(caller);
    assertValidSetting(key, value);
    const row = { key, value: canonicalJson(value) };
    await db
      .insertInto("settings")
      .values(row)
      .onConflict((conflict) => conflict.column("key").doUpdateSet(row))
      .execute();
    policy.clear();
    return readSettings(db);
  },
};

export function assertValidSetting(key: string, value: unknown): void {
  if (!KEYS.includes(key)) {
    throw new ContinuityError("invalid_input", `There is no setting ${key}.`, {
      hint: `The settings are: ${KEYS.join(", ")}`,
    });
  }
  validated(storeSettings, nest([[key, value]])).redaction.patterns.forEach(assertSafePattern);
}

function nest(entries: [key: string, value: unknown][]): object {
  const groups: Record<string, Record<string, unknown>> = {};
  for (const [key, value] of entries) {
    const [group = "", name = ""] = key.split(".");
    groups[group] = { ...groups[group], [name]: value };
  }
  return groups;
}
