import { sha256Hex } from "@agent-continuity/core/log/chain";
import type { Input } from "@agent-continuity/core/wire/contract";

const SPOOL_VERSION = 1;

export type SpoolableOperation = "createSession" | "beginRun" | "createBranch" | "appendEvents" | "appendToRun";
export type Write = { [O in SpoolableOperation]: { operation: O; input: Input<O> } }[SpoolableOperation];

/** `store_id` and `user` are there if a server had answered at this address before. */
export interface Destination {
  address: string;
  /** For a database, the parameters of its URL that choose a store, such as the schema. Version 0.1 left them out. */
  parameters?: string | undefined;
  store_id?: string | undefined;
  user?: string | undefined;
}

export type SpoolRecord = Write & {
  destination: Destination;
  /** When the store first failed on this record with an error of its own. */
  failing_since?: string;
};

export type Line<T> = { kind: "whole"; content: T } | { kind: "torn"; text: string } | { kind: "newer" };

/** One line of a spool file, with a checksum of the rest of it. */
export function encodeLine(content: object): string {
  const fields = { version: SPOOL_VERSION, ...content };
  return `${JSON.stringify({ ...fields, sha256: sha256Hex(JSON.stringify(fields)) })}\n`;
}

export function decodeLines<T>(text: string): Line<T>[] {
  const lines = text.split("\n").filter((line) => line.trim() !== "");
  return lines.map((line) => decodeLine<T>(line));
}

function decodeLine<T>(text: string): Line<T> {
  try {
    const { sha256, ...fields } = JSON.parse(text) as { sha256: string; version: number };
    if (sha256 !== sha256Hex(JSON.stringify(fields))) return { kind: "torn", text };
    const { version, ...content } = fields;
    return version > SPOOL_VERSION ? { kind: "newer" } : { kind: "whole", content: content as T };
  } catch {
    return { kind: "torn", text };
  }
}

/** One store may have several addresses, and one address may come to serve another store. */
export function isMeantFor(meant: Destination, actual: Destination): boolean {
  if (meant.parameters !== undefined && meant.parameters !== actual.parameters) return false;
  if (meant.store_id === undefined) return meant.address === actual.address;
  return meant.store_id === actual.store_id && meant.user === actual.user;
}
