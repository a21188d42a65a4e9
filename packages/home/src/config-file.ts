import { readFileSync } from "node:fs";
import path from "node:path";
import { ContinuityError } from "@agent-continuity/core/errors";
import { writeDurably } from "./durable-write.ts";
import { unlessMissing } from "./missing-file.ts";
import { privateFolder } from "./paths.ts";
import { decodeText } from "./text-file.ts";

const FORMAT_VERSION = 1;

export function unusableFile(
  file: string,
  fault: string,
  hint = "Mend the file, or delete it to start from the defaults.",
): ContinuityError {
  return new ContinuityError("invalid_input", `Cannot use ${file}: ${fault}.`, { hint });
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The object in a versioned JSON file. A missing file reads as an empty one. */
export function readConfigFile(file: string): Record<string, unknown> {
  const text = unlessMissing(() => decodeText(readFileSync(file), { name: file })) ?? "{}";
  // We never write a blank one, and what it held may have kept something private.
  if (text.trim() === "") throw unusableFile(file, "it is empty");
  const content = parse(file, text);
  if (!isObject(content)) throw unusableFile(file, "it does not hold a JSON object");
  const { version = FORMAT_VERSION, ...fields } = content;
  if (Number(version) === FORMAT_VERSION) return fields;
  if (Number(version) > FORMAT_VERSION)
    throw unusableFile(file, "a newer release wrote it", "Upgrade agent-continuity.");
  throw unusableFile(file, `its version must be ${FORMAT_VERSION}`);
}

export function writeConfigFile(file: string, fields: object): void {
  privateFolder(path.dirname(file));
  writeDurably(file, `${JSON.stringify({ version: FORMAT_VERSION, ...fields }, null, 2)}\n`);
}

function parse(file: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the file, which may hold a token.
    throw unusableFile(file, "it is not valid JSON");
  }
}
