// The form in which recorded work travels, and in which the first release stored it. See docs/workspace.md.
import { promisify } from "node:util";
import { gunzipSync, gzip } from "node:zlib";
import { ContinuityError } from "../errors.ts";
import { LIMITS } from "../limits.ts";

const FORMAT = "agent-continuity-work";
const VERSION = 1;

/** The objects' own limit, and room for their headers. */
const MAX_UNPACKED_BYTES = 1.5 * LIMITS.blobBytes;

export interface GitObject {
  id: string;
  type: "commit" | "tree" | "blob";
  data: Buffer;
}

export interface WorkContents {
  /** The commits that the receiver must have. */
  requires: string[];
  objects: GitObject[];
}

export function packWork({ requires, objects }: WorkContents): Promise<Buffer> {
  const header = Buffer.from(`${[FORMAT, VERSION, ...requires].join(" ")}\n`);
  const newline = Buffer.from("\n");
  const entries = objects.flatMap(({ id, type, data }) => [
    Buffer.from(`${id} ${type} ${data.length}\n`),
    data,
    newline,
  ]);
  return promisify(gzip)(Buffer.concat([header, ...entries]), { level: 1 });
}

export function unpackWork(content: Buffer): WorkContents {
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

/** Reads the output of `git cat-file --batch`. Null if it is anything else. */
export function parseObjects(batch: Buffer): GitObject[] | null {
  const objects: GitObject[] = [];
  for (let offset = 0; offset < batch.length;) {
    const header = /^([0-9a-f]{40,64}) (commit|tree|blob) (\d+)\n/.exec(batch.toString("latin1", offset, offset + 100));
    if (header === null) return null;
    const [line, id = "", type, size] = header;
    const start = offset + line.length;
    const end = start + Number(size);
    if (batch[end] !== 0x0a) return null;
    objects.push({ id, type: type as GitObject["type"], data: batch.subarray(start, end) });
    offset = end + 1;
  }
  return objects;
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
