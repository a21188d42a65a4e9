import { isUtf8 } from "node:buffer";
import { createReadStream, statSync } from "node:fs";
import { ContinuityError } from "@agent-continuity/core/errors";
import { assertSize, LIMITS } from "@agent-continuity/core/limits";
import { decodeText } from "@agent-continuity/home/text-file";
import { choice, option } from "./parameters.ts";

/** The three ways to give a command its text. Spread them into its parameters, and call `readText`. */
export const textParameters = {
  text: option("T", "The text"),
  inputFile: option("F", "Read the text from a file"),
  input: choice("-", "Read the text from standard input", ["-"]),
};

interface TextSources {
  text: string | undefined;
  inputFile: string | undefined;
  input: "-" | undefined;
}

const HINT = "Give one of --text T, --input-file F and --input -.";

export async function readText(sources: TextSources): Promise<string> {
  const text = await readOptionalText(sources);
  if (text === undefined) throw new ContinuityError("invalid_input", "The text is missing.", { hint: HINT });
  return text;
}

export async function readOptionalText({ text, inputFile, input }: TextSources): Promise<string | undefined> {
  if ([text, inputFile, input].filter((source) => source !== undefined).length > 1) {
    throw new ContinuityError("invalid_input", "The text was given in more than one way.", { hint: HINT });
  }
  const file = inputFile ?? input;
  if (file === undefined) return text;
  const bytes = await readBytes(file, "A message", LIMITS.messageBytes);
  return file === "-" ? decodeText(bytes) : decodeSavedFile(bytes);
}

/** A file in which nothing beyond ASCII is valid UTF-8 was saved in Windows' own encoding. */
function decodeSavedFile(bytes: Buffer): string {
  const text = decodeText(bytes);
  const isAnsi = text.includes("\ufffd") && !/[^\x00-\x7f\ufffd]/.test(text) && !isUtf8(bytes);
  // Without `stream`, some releases of Node read it as Latin-1, which has no euro sign or curly quotes.
  return isAnsi ? new TextDecoder("windows-1252").decode(bytes, { stream: true }) : text;
}

/** Reads a file, or standard input for `-`, and stops as soon as it is over the limit. */
export async function readBytes(file: string, what: string, limitBytes: number): Promise<Buffer> {
  if (file !== "-" && statSync(file).isDirectory())
    throw new ContinuityError("invalid_input", `${file} is a folder, not a file.`);
  const source: AsyncIterable<Buffer> = file === "-" ? process.stdin : createReadStream(file);
  const chunks = [];
  let size = 0;
  for await (const chunk of source) {
    size += chunk.length;
    assertSize(what, size, limitBytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
