import { createReadStream, statSync } from "node:fs";
import { ContinuityError } from "@agent-continuity/core/errors";
import { assertSize, LIMITS } from "@agent-continuity/core/limits";
import { decodeText } from "@agent-continuity/home/text-file";
import { choice, option, type Parameter, parsed } from "./parameters.ts";

export const encodingOption: Parameter<string | undefined> = parsed(
  "NAME",
  "How the file was saved, if not as UTF-8 or with a byte order mark: gbk, shift_jis, windows-1252, utf-16le…",
  (name) => {
    try {
      return new TextDecoder(name).encoding;
    } catch {
      throw new ContinuityError("invalid_input", `There is no encoding ${JSON.stringify(name)}.`, {
        hint: "Give a name such as gbk, big5, shift_jis, euc-kr, windows-1252 or utf-16le.",
      });
    }
  },
);

/** The three ways to give a command its text. Spread them into its parameters, and call `readText`. */
export const textParameters = {
  text: option("T", "The text"),
  inputFile: option("F", "Read the text from a file"),
  input: choice("-", "Read the text from standard input", ["-"]),
  encoding: encodingOption,
};

interface TextSources {
  text: string | undefined;
  inputFile: string | undefined;
  input: "-" | undefined;
  encoding: string | undefined;
}

const HINT = "Give one of --text T, --input-file F and --input -.";

export async function readText(sources: TextSources): Promise<string> {
  const text = await readOptionalText(sources);
  if (text === undefined) throw new ContinuityError("invalid_input", "The text is missing.", { hint: HINT });
  return text;
}

export async function readOptionalText({ text, inputFile, input, encoding }: TextSources): Promise<string | undefined> {
  if ([text, inputFile, input].filter((source) => source !== undefined).length > 1) {
    throw new ContinuityError("invalid_input", "The text was given in more than one way.", { hint: HINT });
  }
  const file = inputFile ?? input;
  if (file === undefined && encoding)
    throw new ContinuityError("invalid_input", "--encoding needs a file or standard input.");
  if (file === undefined) return text;
  const bytes = await readBytes(file, "A message", LIMITS.messageBytes);
  return decodeText(bytes, { name: file === "-" ? "Standard input" : file, encoding });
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
