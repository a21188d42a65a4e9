// The stored form of captured work. Old parcels must stay readable: see docs/workspace.md before changing it.
import { promisify } from "node:util";
import { gunzipSync, gzip } from "node:zlib";
import { ContinuityError } from "@agent-continuity/core/errors";
import { assertSize, LIMITS } from "@agent-continuity/core/limits";
import { type GitObject, parseObjects } from "./objects.ts";

const FORMAT = "agent-continuity-work";
const VERSION = 1;

/** The objects' own limit, and room for their headers. */
const MAX_UNPACKED_BYTES = 1.5 * LIMITS.blobBytes;

export interface Parcel {
  /** The commits that the receiver must have. */
  requires: string[];
  objects: GitObject[];
}

export async function encodeParcel(requires: string[], batch: Buffer): Promise<Buffer> {
  const header = `${[FORMAT, VERSION, ...requires].join(" ")}\n`;
  const unpacked = Buffer.concat([Buffer.from(header), batch]);
  const content = await promisify(gzip)(unpacked);
  assertSize("The work", unpacked.length > MAX_UNPACKED_BYTES ? Infinity : content.length, LIMITS.blobBytes);
  return content;
}

export function decodeParcel(content: Buffer): Parcel {
  const unpacked = unpack(content);
  const headerEnd = unpacked.indexOf("\n");
  const [format, version, ...requires] = unpacked.toString("latin1", 0, Math.max(headerEnd, 0)).split(" ");
  if (format !== FORMAT) throw damagedWork("it is not in the format of captured work");
  if (version !== String(VERSION)) {
    throw new ContinuityError("invalid_input", "The work was captured in a format that this release cannot read.", {
      hint: "Upgrade agent-continuity.",
    });
  }
  const objects = parseObjects(unpacked.subarray(headerEnd + 1));
  if (objects === null) throw damagedWork("its list of objects is malformed");
  return { requires, objects };
}

export function damagedWork(reason: string): ContinuityError {
  return new ContinuityError("integrity_failure", `The recorded work is damaged or unsafe: ${reason}.`, {
    hint: "Nothing was changed. Ask its author to run `agent-continuity handoff` again.",
  });
}

function unpack(content: Buffer): Buffer {
  try {
    return gunzipSync(content, { maxOutputLength: MAX_UNPACKED_BYTES });
  } catch (error) {
    const isTooLarge = (error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE";
    throw damagedWork(isTooLarge ? "it unpacks to more than the limit" : "it does not decompress");
  }
}
