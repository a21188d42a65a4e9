// To git a file's name is bytes. One that is not UTF-8 keeps its bytes here as lone surrogates, and so is not lost.
import { isUtf8 } from "node:buffer";
import { lstatSync, type Stats } from "node:fs";
import path from "node:path";

const ESCAPE = 0xdc00;
const ESCAPED = /([\udc80-\udcff])/u;

export function nameOf(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return String.fromCharCode(...[...bytes].map((byte) => (byte < 0x80 ? byte : ESCAPE + byte)));
}

export function bytesOf(text: string): Buffer {
  const parts = text.split(ESCAPED);
  return Buffer.concat(
    parts.map((part, index) => (index % 2 === 0 ? Buffer.from(part) : Buffer.of(part.charCodeAt(0) - ESCAPE))),
  );
}

/** A name as it is recorded and shown. */
export function shownName(name: string): string {
  return Buffer.from(name).toString();
}

/** For commands given `-z --stdin`. */
export function nulSeparated(names: string[]): string {
  return names.map((name) => `${name}\0`).join("");
}

/** Whether `name` is `place`, or lies in it. The top of the work tree is the empty name. */
export function isUnder(place: string, name: string): boolean {
  return place === "" || name === place || name.startsWith(`${place}/`);
}

/** What is at a path of the work tree, without following a link there. */
export function entryAt(root: string, name: string): Stats | null {
  try {
    return lstatSync(bytesOf(path.join(root, name)));
  } catch {
    return null;
  }
}
