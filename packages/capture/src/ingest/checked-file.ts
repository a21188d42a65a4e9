import { readFileSync } from "node:fs";
import { writeDurably } from "@agent-continuity/home/durable-write";
import { digestOf } from "./identity.ts";

/** Writes JSON with a checksum on its second line. */
export function writeChecked(file: string, value: object): void {
  const json = JSON.stringify(value);
  writeDurably(file, `${json}\n${digestOf(json)}\n`);
}

/** What `writeChecked` wrote; undefined when the file is missing or is not exactly that any more. */
export function readChecked<T>(file: string): T | undefined {
  try {
    const [json = "", checksum] = readFileSync(file, "utf8").split("\n");
    return checksum === digestOf(json) ? (JSON.parse(json) as T) : undefined;
  } catch {
    return undefined;
  }
}
