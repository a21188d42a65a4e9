import { readFileSync } from "node:fs";
import path from "node:path";
import { writeDurably } from "./durable-write.ts";
import { privateFolder } from "./paths.ts";
import { decodeText } from "./text-file.ts";

const FORMAT_VERSION = 1;

/** A file of the home folder that cannot be used. It has the shape of core's errors, which this package cannot import. */
export class ConfigError extends Error {
  readonly code = "invalid_input";
  readonly hint: string;

  constructor(file: string, fault: string, hint = "Mend the file, or delete it to start from the defaults.") {
    super(`Cannot use ${file}: ${fault}.`);
    this.hint = hint;
  }

  toBody(): { error: { code: string; message: string; hint: string } } {
    return { error: { code: this.code, message: this.message, hint: this.hint } };
  }
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The object in a versioned JSON file. A missing or blank file reads as an empty one. */
export function readConfigFile(file: string): Record<string, unknown> {
  const content = parse(file, readOrBlank(file));
  if (!isObject(content)) throw new ConfigError(file, "it does not hold a JSON object");
  const { version = FORMAT_VERSION, ...fields } = content;
  if (version !== FORMAT_VERSION) throw new ConfigError(file, "a newer release wrote it", "Upgrade agent-continuity.");
  return fields;
}

export function writeConfigFile(file: string, fields: object): void {
  privateFolder(path.dirname(file));
  writeDurably(file, `${JSON.stringify({ version: FORMAT_VERSION, ...fields }, null, 2)}\n`);
}

function readOrBlank(file: string): string {
  try {
    return decodeText(readFileSync(file));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") return "";
    throw error;
  }
}

function parse(file: string, text: string): unknown {
  try {
    return text.trim() === "" ? {} : JSON.parse(text);
  } catch {
    // The parser's own message quotes the file, which may hold a token.
    throw new ConfigError(file, "it is not valid JSON");
  }
}
