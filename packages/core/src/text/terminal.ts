const COLOUR_OR_MOVE = /\x1b\[[0-?]{0,64}[ -/]{0,4}[@-~]/g;
/** Control characters other than tab and line feed, and the marks that reorder a line as it is shown. */
const CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/**
 * Stored text made safe to print: colour and cursor codes are dropped, and other control characters are spelled out,
 * such as `\u0007`. Applying it twice changes nothing more, so text that fits a budget still fits when printed.
 */
export function forTerminal(text: string): string {
  return text.replace(COLOUR_OR_MOVE, "").replaceAll("\r\n", "\n").replace(CONTROL, spell);
}

/** JSON that is safe to print, and parses to the same value. `JSON.stringify` escapes only the first 32 controls. */
export function printableJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(CONTROL, spell);
}

function spell(control: string): string {
  return `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
