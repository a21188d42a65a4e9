// A profile that lets anything through its schemas, for testing the codec itself.
import * as z from "zod";
import { sha256Hex } from "@agent-continuity/core/log/chain";
import { type Snapshot } from "../document.ts";
import { Individual } from "../individual.ts";
import { defineProfile } from "../profile.ts";
import { SnapshotError } from "../refusal.ts";
import { savedClass } from "../saved-class.ts";

export class Box {
  content: any;

  constructor(content?: unknown) {
    this.content = content;
  }
}

export const boxProfile = defineProfile({
  name: "box",
  version: "1",
  sourceHash: "test",
  root: Box,
  classes: { Box: savedClass(Box, { fields: { content: z.unknown() } }) },
});

export function capture(content: unknown): Snapshot {
  return new Individual(boxProfile, new Box(content)).capture();
}

export function restore({ bytes, sha256 }: { bytes: Uint8Array; sha256: string }): any {
  return Individual.restore(boxProfile, bytes, sha256).state.content;
}

/** Any bytes with their true hash, as someone who forges a snapshot would hand them over. */
export function sealed(content: string | Uint8Array) {
  const bytes = Buffer.from(content);
  return { bytes, sha256: sha256Hex(bytes) };
}

export function edited(snapshot: Snapshot, edit: (document: any) => unknown) {
  const document = JSON.parse(Buffer.from(snapshot.bytes).toString());
  edit(document);
  return sealed(JSON.stringify(document));
}

/** The reason and the path of a refusal. Any other outcome fails the test. */
export function refusal(attempt: () => unknown): [reason: string, path: string] {
  try {
    attempt();
  } catch (error) {
    if (error instanceof SnapshotError) return [error.reason, error.path];
    throw error;
  }
  throw new Error("It was not refused.");
}

/** One of everything that format 1 can hold. The fixture beside this file is its snapshot. */
export function everything(): Record<string, any> {
  const shared = { name: "shared" };
  const buffer = Uint8Array.from({ length: 16 }, (_, index) => index + 1).buffer;
  const all: Record<string, unknown> = {
    scalars: [null, true, false, undefined, 0.1, 1e21, -0, NaN, Infinity, -Infinity, -(2n ** 70n)],
    texts: ["", "nul\0", "lone\ud800", "名前 🙂", "\u2028"],
    map: new Map<unknown, unknown>([
      ["z", shared],
      [shared, 2n],
      [NaN, "a"],
    ]),
    set: new Set([3, 1, shared, "2"]),
    views: [new Uint8Array(buffer), new Int16Array(buffer, 2, 3), new DataView(buffer, 4, 8), buffer],
    floats: new Float64Array([-0, NaN, 0.5]),
    longs: new BigInt64Array([-1n]),
    date: new Date(86_400_000),
    dictionary: Object.assign(Object.create(null), { 10: "ten", 2: "two", constructor: "data" }),
    inner: new Box(shared),
  };
  all.self = all;
  return all;
}
