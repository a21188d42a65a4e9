import { ContinuityError } from "../errors.ts";
import { ERASED_MARK } from "./fingerprint.ts";
import type { Scrub } from "./scrub.ts";

const MIN_TEXT = 4;
/** An erased message is looked for elsewhere only if it is this long: "yes" would be everywhere. */
const MIN_MESSAGE = 16;

/** What is erased when a user gives this text. */
export function erasableText(given: string): string {
  const text = given.trim();
  if (text.length >= MIN_TEXT && !ERASED_MARK.includes(text)) return text;
  throw new ContinuityError(
    "invalid_input",
    `The text to erase must have at least ${MIN_TEXT} characters, and not be a part of ${ERASED_MARK}.`,
  );
}

/** What is erased wherever else it stands, when a user erases the event with this body. */
export function erasableMessage(body: object): string | undefined {
  const { text, output } = body as { text?: string; output?: string };
  const message = (text ?? output ?? "").trim();
  return message.length >= MIN_MESSAGE ? message : undefined;
}

/**
 * Tool output and snapshots often hold JSON, a password in a URL is percent-encoded, and a file saved on Windows has
 * other line ends than the agent saw.
 */
export function spellingsOf(text: string): string[] {
  const unix = text.replaceAll("\r\n", "\n");
  const plain = [text, unix, unix.replaceAll("\n", "\r\n")];
  const inUrl = /^[!-~]+$/.test(text) ? [encodeURIComponent(text)] : [];
  return [...new Set([...plain.flatMap((spelling) => [spelling, jsonEscaped(spelling)]), ...inUrl])];
}

export function jsonEscaped(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

export function scrubOf(spellings: string[]): Scrub {
  return (text) => spellings.reduce((left, erased) => left.replaceAll(erased, ERASED_MARK), text);
}
