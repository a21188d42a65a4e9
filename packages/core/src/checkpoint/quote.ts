import { defuseMarks, stripPackets } from "../packet/marker.ts";
import { cutMiddle } from "../text/cut.ts";
import { forTerminal } from "../text/terminal.ts";

/** Words from the log, with the position that `expand --at` opens in full. */
export interface Quote {
  position: number;
  text: string;
}

/** `place` orders things as they happened. It is the position, except for an event that was stored late. */
export interface Placed extends Quote {
  place: number;
}

export function insertInPlace<T extends Placed>(list: T[], item: T): void {
  list.splice(list.findLastIndex(({ place }) => place <= item.place) + 1, 0, item);
}

/** Only these two fields, in this order, whatever order storage gave a checkpoint's keys. */
export function quoteOf({ position, text }: Quote): Quote {
  return { position, text };
}

/** The fold reads this much of any text, from its start and its end, so that its cost per event is bounded. */
const READ_CHARS = 24_000;

/** Stored text as the fold reads it: bounded, safe to print, without packets, and with paths relative to `root`. */
export function readable(text: string, root: string | null = null): string {
  const safe = forTerminal(cutMiddle(stripPackets(text), READ_CHARS).replace(/\r\n?|[\u2028\u2029]/g, "\n"));
  return defuseMarks(relativeTo(root, safe)).trim();
}

function relativeTo(root: string | null, text: string): string {
  if (root === null || !text.includes(root)) return text;
  const separator = root.includes("/") ? "/" : "\\";
  const [first = "", ...rest] = text.split(`${root}${separator}`);
  // `/srv/app/` is no prefix of `/mnt/srv/app/x`.
  return rest.reduce((done, part) => (/[\w/~]/.test(done.at(-1) ?? "") ? done + root + separator : done) + part, first);
}

/** Adds to the end of a list, and lets the oldest items go. */
export function pushBounded<T>(list: T[], item: T, max: number): void {
  list.push(item);
  if (list.length > max) list.splice(0, list.length - max);
}
