// An agent's reader says what each of its calls does. This is the one place that guesses, for calls that come with
// less: a script's, those of a tool that no reader knows, and edits that were stored without their text.
import { patchEdits } from "./patch.ts";
import type { FileEdit, ToolIntent } from "./run-bodies.ts";

const PATH_KEYS = ["file_path", "filePath", "path", "file", "filename", "notebook_path"];
const AFTER_KEYS = ["new_string", "newString", "new_str", "new_text", "content", "file_text", "new_source"];
const BEFORE_KEYS = ["old_string", "oldString", "old_str", "old_text"];
const PATCH_KEYS = ["patch", "patchText", "diff", "unified_diff", "input", "command", "cmd"];
const EDITING_TOOL = /edit|write|patch|replace|create|insert|delete|save/i;

interface Call {
  name: string;
  input?: unknown;
  intent?: ToolIntent | undefined;
}

/** What a call does. An edit always comes with its `edits`, though they may be none. */
export function intentOf({ name, input, intent }: Call): ToolIntent | null {
  const known = intent ?? intentByShape(name, input);
  return known?.kind === "edit" ? { ...known, edits: known.edits ?? editsIn(input, known.paths) } : known;
}

function intentByShape(name: string, input: unknown): ToolIntent | null {
  const path = field(input, PATH_KEYS);
  if (path !== undefined && (EDITING_TOOL.test(name) || field(input, AFTER_KEYS) !== undefined))
    return { kind: "edit", paths: [path] };
  const command = field(input, ["command", "cmd"]);
  if (command !== undefined) return { kind: "shell", command };
  const edits = editsIn(input, []);
  if (edits.length > 0) return { kind: "edit", paths: [...new Set(edits.map((edit) => edit.path))], edits };
  const query = field(input, ["pattern", "query"]);
  if (query !== undefined) return { kind: "search", query };
  return path === undefined ? null : { kind: "read", paths: [path] };
}

function editsIn(input: unknown, paths: readonly string[]): FileEdit[] {
  const patch = typeof input === "string" ? input : field(input, PATCH_KEYS);
  const patched = patchEdits(patch ?? "", paths.length === 1 ? paths[0] : undefined);
  const [path] = paths;
  if (patched.length > 0 || path === undefined) return patched;
  const changes = property(input, "changes");
  if (changes !== undefined) return paths.flatMap((each) => editsIn(property(changes, each), [each]));
  const edits = property(input, "edits");
  return (Array.isArray(edits) ? edits : [input]).flatMap((edit: unknown) => {
    const [before, after] = [field(edit, BEFORE_KEYS), field(edit, AFTER_KEYS)];
    if (after === undefined) return [];
    return before ? { path, before, after } : { path, after };
  });
}

function field(input: unknown, keys: readonly string[]): string | undefined {
  for (const key of keys) {
    const value = property(input, key);
    if (typeof value === "string") return value;
    if (Array.isArray(value) && value.every((word) => typeof word === "string")) return value.join(" ");
  }
  return undefined;
}

function property(input: unknown, key: string): unknown {
  return typeof input === "object" && input !== null ? Reflect.get(input, key) : undefined;
}
