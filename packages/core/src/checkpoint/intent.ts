import type { LogEvent } from "../events/event.ts";
import type { ToolIntent } from "../events/run-bodies.ts";
import { readable } from "./quote.ts";

const PATH_KEYS = ["file_path", "filePath", "path", "file", "filename", "notebook_path"];
const WRITTEN_KEYS = ["new_string", "newString", "new_str", "new_text", "content", "file_text", "new_source"];
const REPLACED_KEYS = ["old_string", "oldString", "old_str", "old_text"];
const PATCH_KEYS = ["patch", "patchText", "diff", "input"];
const MAX_PATCHED_FILES = 20;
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

/** What an edit puts in place, and the lines that it takes out: null when it writes the whole file. */
export function editOf(input: unknown): { written: string; removed: string[] | null } {
  const edits = property(input, "edits");
  const parts: unknown[] = Array.isArray(edits) ? edits : [input];
  const joined = (keys: string[]): string => readable(parts.map((part) => field(part, keys) ?? "").join("\n"));
  const patch = patchOf(input);
  if (patch !== null) {
    const lines = readable(patch).split("\n");
    const removed = lines.filter((line) => line.startsWith("-")).map((line) => line.slice(1));
    return {
      written: lines.map((line) => (line.startsWith("-") ? "@@" : line.replace(/^\+/, ""))).join("\n"),
      removed,
    };
  }
  const [written, replaced] = [joined(WRITTEN_KEYS), joined(REPLACED_KEYS)];
  const kept = new Set(written.split("\n").map((line) => line.trim()));
  return { written, removed: replaced === "" ? null : replaced.split("\n").filter((line) => !kept.has(line.trim())) };
}

/** A patch of several files as one patch for each, in order. Any other edit is one piece. */
export function editsByFile(input: unknown): unknown[] {
  const pieces = patchOf(input)?.split(/^(?=\*\*\* (?:Add|Update|Delete) File: )/m, MAX_PATCHED_FILES + 1);
  return pieces && pieces.length > 2 ? pieces.slice(1) : [input];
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
