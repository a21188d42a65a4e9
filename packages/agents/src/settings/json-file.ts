// Our part of an agent's JSON settings. Claude Code, Codex and Gemini CLI nest their hooks alike.
import type { SettingsFile } from "./agent-settings.ts";
import { hookCommand, isOurHook, isOurServer, OUR_NAME } from "./commands.ts";
import { isEmptyAt, type JsonPath, valueAt, withMember, withoutMember } from "./json-text.ts";

export interface JsonPart {
  /** The containers that it adds to, inner ones first. */
  sections: JsonPath[];
  add(text: string): string;
  remove(text: string): string;
}

export function jsonFile(path: string, holds: SettingsFile["holds"], ...parts: JsonPart[]): SettingsFile {
  const sections = parts.flatMap((part) => part.sections);
  const add = (text: string) => parts.reduce((edited, part) => part.add(edited), text);
  return {
    path,
    holds,
    has: (text) => add(text) === text,
    add,
    remove(text, keep) {
      let edited = parts.reduce((rest, part) => part.remove(rest), text);
      if (edited === text) return text;
      for (const section of sections.filter((candidate) => !keep.includes(candidate.join(".")))) {
        if (isEmptyAt(edited, section)) edited = withoutMember(edited, section);
      }
      return edited.trim() === "{}" ? "" : edited;
    },
    emptySections: (text) => sections.filter((section) => isEmptyAt(text, section)).map((section) => section.join(".")),
  };
}

/** `timeout` is in the agent's own unit. */
export function hooksPart(agent: string, events: readonly string[], timeout: number): JsonPart {
  const group = { hooks: [{ type: "command", command: hookCommand(agent), timeout }] };
  return {
    sections: [...events.map((event) => ["hooks", event]), ["hooks"]],
    add(text) {
      const missing = events.filter((event) => findOurHook(text, event) === null);
      return missing.reduce((edited, event) => withMember(edited, ["hooks", event, 0], group), text);
    },
    remove: (text) => Object.keys(valueAt(text, ["hooks"]) ?? {}).reduce(withoutOurHooks, text),
  };
}

/** Where our hook is among an event's groups, and how many hooks its group has. */
export function findOurHook(text: string, event: string): { group: number; index: number; of: number } | null {
  for (const [group, entry] of listOf<{ hooks?: unknown }>(valueAt(text, ["hooks", event])).entries()) {
    const hooks = listOf<{ command?: unknown }>(entry?.hooks);
    const index = hooks.findIndex((hook) => isOurHook(hook?.command));
    if (index !== -1) return { group, index, of: hooks.length };
  }
  return null;
}

function withoutOurHooks(text: string, event: string): string {
  const found = findOurHook(text, event);
  if (found === null) return text;
  const group = ["hooks", event, found.group];
  return withoutOurHooks(withoutMember(text, found.of === 1 ? group : [...group, "hooks", found.index]), event);
}

function listOf<T>(value: unknown): (T | null)[] {
  return Array.isArray(value) ? value : [];
}

export function serverPart(section: string, entry: object): JsonPart {
  const path = [section, OUR_NAME];
  return {
    sections: [[section]],
    add: (text) => (valueAt(text, path) === undefined ? withMember(text, path, entry) : text),
    remove: (text) => (isOurServer(valueAt(text, path)) ? withoutMember(text, path) : text),
  };
}
