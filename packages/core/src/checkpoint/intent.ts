import type { LogEvent } from "../events/event.ts";
import type { ToolIntent } from "../events/run-bodies.ts";

const PATH_KEYS = ["file_path", "filePath", "path", "file", "filename", "notebook_path"];
const WRITTEN_KEYS = ["new_string", "newString", "new_str", "new_text", "content", "file_text", "new_source"];
const PATCH_KEYS = ["patch", "patchText", "diff", "input"];
const EDITING_TOOL = /edit|write|patch|replace|create|insert|delete|save/i;
const PATCHED_FILE = /^(?:\*\*\* (?:Add|Update|Delete) File: |\+\+\+ b\/)(.+)$/gm;

/** What a call does. A call that a script recorded has no `intent`, so the shape of its input has to tell. */
export function intentOf({ intent, name, input }: LogEvent<"tool.called">): ToolIntent | null {
  if (intent) return intent;
  const path = field(input, PATH_KEYS);
  if (path !== null && (EDITING_TOOL.test(name) || field(input, WRITTEN_KEYS) !== null))
    return { kind: "edit", paths: [path] };
  const command = field(input, ["command", "cmd"]);
  if (command !== null) return { kind: "shell", command };
  const patched = [...(patchOf(input) ?? "").matchAll(PATCHED_FILE)].map(([, file = ""]) => file);
  if (patched.length > 0) return { kind: "edit", paths: patched };
  const query = field(input, ["pattern", "query"]);
  if (query !== null) return { kind: "search", query };
  return path === null ? null : { kind: "read", paths: [path] };
}

/** The text that an edit puts in place, or its patch. */
export function writtenBy(input: unknown): string {
  const edits = property(input, "edits");
  if (Array.isArray(edits)) return edits.map((edit) => field(edit, WRITTEN_KEYS) ?? "").join("\n");
  return field(input, WRITTEN_KEYS) ?? patchOf(input) ?? "";
}

function patchOf(input: unknown): string | null {
  return typeof input === "string" ? input : field(input, PATCH_KEYS);
}

function field(input: unknown, keys: readonly string[]): string | null {
  for (const key of keys) {
    const value = property(input, key);
    if (typeof value === "string") return value;
    if (Array.isArray(value) && value.every((word) => typeof word === "string")) return value.join(" ");
  }
  return null;
}

function property(input: unknown, key: string): unknown {
  return typeof input === "object" && input !== null ? Reflect.get(input, key) : undefined;
}
