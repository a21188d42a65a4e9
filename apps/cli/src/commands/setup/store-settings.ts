import type { Client } from "@agent-continuity/client/client";
import { ContinuityError } from "@agent-continuity/core/errors";
import { type StoreSettings, storeSettings } from "@agent-continuity/core/settings";
import { suggest } from "../../frame/suggest.ts";
import { argument, option, type Parameter, parsed, required } from "../../parameters.ts";

const DEFAULTS = new Map<string, unknown>(
  Object.entries(storeSettings.parse({})).flatMap(([group, settings]) =>
    Object.entries(settings).map(([name, value]) => [`${group}.${name}`, value] as const),
  ),
);

export const STORE_KEYS: string[] = [...DEFAULTS.keys()];

export function settingParameters(keys: string[]): { key: Parameter<string>; value: Parameter<string> } {
  const key = parsed("KEY", "The setting", (typed) => {
    if (keys.includes(typed)) return typed;
    throw new ContinuityError("invalid_input", `There is no setting ${JSON.stringify(typed)}.${suggest(typed, keys)}`, {
      hint: "`agent-continuity config show` shows them all.",
    });
  });
  return { key: argument({ ...key, choices: keys }), value: required(option("V", "Its new value")) };
}

/** The store judges the value. This only gives what was typed the type that the setting has. */
export async function setStoreSetting(client: Client, key: string, typed: string): Promise<StoreSettings> {
  const value =
    key === "redaction.patterns" ? await patternsWith(client, typed) : scalar(typed.trim(), DEFAULTS.get(key));
  return client.setSetting({ key, value });
}

function scalar(typed: string, byDefault: unknown): unknown {
  if (byDefault === null && /^(?:off|null|never)$/i.test(typed)) return null;
  if (/^(?:true|on|yes)$/i.test(typed)) return true;
  if (/^(?:false|off|no)$/i.test(typed)) return false;
  return /^-?\d{1,15}(?:\.\d+)?$/.test(typed) ? Number(typed) : typed;
}

/** A JSON list replaces the patterns. Anything else is one more pattern. */
async function patternsWith(client: Client, typed: string): Promise<string[]> {
  return jsonList(typed) ?? [...new Set([...(await client.getSettings()).redaction.patterns, typed])];
}

function jsonList(typed: string): string[] | undefined {
  try {
    const value: unknown = JSON.parse(typed);
    return Array.isArray(value) && value.every((item) => typeof item === "string") ? value : undefined;
  } catch {
    // As a pattern, such a slip would be a character class that removes every one of its letters.
    if (!/^\[\s*["'].*["']\s*\]$/s.test(typed)) return undefined;
    throw new ContinuityError("invalid_input", "The list of patterns is not valid JSON.", {
      hint: "Use double quotes, and write each backslash twice. Or give one pattern at a time, without the brackets.",
    });
  }
}
