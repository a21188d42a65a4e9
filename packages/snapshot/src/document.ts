// The bytes of a snapshot: a header and the node table, as canonical JSON.
import { isUtf8 } from "node:buffer";
import * as z from "zod";
import { count, name, sha256 } from "@agent-continuity/core/events/fields";
import { canonicalJson } from "@agent-continuity/core/json/canonical";
import { sha256Hex } from "@agent-continuity/core/log/chain";
import { refusalFor } from "./field-check.ts";
import { assertShallow } from "./nesting.ts";
import { SNAPSHOT_LIMITS, type Table } from "./nodes.ts";
import { quoted, SnapshotError } from "./refusal.ts";

const FORMAT = "agent-continuity-snapshot";
const FORMAT_VERSION = 1;

const identity = z.strictObject({ name, version: name, source_hash: name });

const headerSchema = z.strictObject({
  profile: identity,
  terminal: z.boolean(),
  /** For a forked individual: its name, and the snapshot that it came from. */
  lineage: z.strictObject({ name, generation: count.min(1), parent_sha256: sha256 }).nullable(),
  /** For a state that has been migrated: the snapshot that it was last migrated from. */
  origin: z.strictObject({ sha256, profile: identity }).nullable(),
});

const preamble = z.object({
  format: z.literal(FORMAT),
  format_version: z.number(),
  /** Features that a reader must know. Version 1 has none. */
  extensions: z.array(z.string()),
});

const shape = z.strictObject({
  kind: z.enum(["Instance", "Object", "Dictionary"]),
  class: z.string().nullable(),
  fields: z.array(z.string()),
});

const documentSchema = z.strictObject({
  ...preamble.shape,
  ...headerSchema.shape,
  shapes: z.array(shape),
  values: z.custom<unknown[][]>(
    (nodes) => Array.isArray(nodes) && nodes.every(Array.isArray),
    "Expected a list of nodes",
  ),
});

export type Header = z.infer<typeof headerSchema>;

/** A captured state. Keep `sha256` apart from the bytes: restoring asks for it. */
export interface Snapshot extends Header {
  bytes: Uint8Array;
  sha256: string;
}

export function writeDocument(header: Header, { shapes, nodes }: Table): Snapshot {
  const head = canonicalJson({ ...header, format: FORMAT, format_version: FORMAT_VERSION, extensions: [], shapes });
  // Nodes hold no JSON objects, so the far quicker `JSON.stringify` is canonical for them; and their key sorts last.
  const bytes = Buffer.from(`${head.slice(0, -1)},"values":${JSON.stringify(nodes)}}`);
  assertSnapshotSize(bytes.length);
  return { ...structuredClone(header), bytes, sha256: sha256Hex(bytes) };
}

export function assertSnapshotSize(bytes: number): void {
  if (bytes > SNAPSHOT_LIMITS.bytes) {
    const problem = `The snapshot is over the limit of ${SNAPSHOT_LIMITS.bytes / 2 ** 20} MiB`;
    throw new SnapshotError("limit_exceeded", "$", problem);
  }
}

export interface Document {
  header: Header;
  /** Its nodes are not checked yet. */
  table: Table;
}

/** Checks the hash before it looks at anything else. */
export function readDocument(bytes: Uint8Array, expectedSha256: string): Document {
  assertSnapshotSize(bytes.length);
  if (typeof expectedSha256 !== "string" || sha256Hex(bytes) !== expectedSha256.toLowerCase()) {
    throw new SnapshotError("hash_mismatch", "$", "The snapshot does not have the expected SHA-256");
  }
  assertShallow(bytes);
  const json = parse(bytes);
  assertKnownFormat(json);
  const parsed = documentSchema.safeParse(json);
  if (!parsed.success) throw refusalFor(parsed.error.issues[0] as z.core.$ZodIssue, json, "header");

  const { profile, terminal, lineage, origin, shapes, values } = parsed.data;
  if (values.length > SNAPSHOT_LIMITS.objects) {
    throw new SnapshotError("limit_exceeded", "$", `The state is over the limit of ${SNAPSHOT_LIMITS.objects} objects`);
  }
  return { header: { profile, terminal, lineage, origin }, table: { shapes, nodes: values } };
}

function parse(bytes: Uint8Array): unknown {
  if (!isUtf8(bytes)) throw new SnapshotError("malformed", "$", "The snapshot is not UTF-8");
  try {
    return JSON.parse(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString());
  } catch {
    // The parser's own message would quote the state.
    throw new SnapshotError("malformed", "$", "The snapshot is not JSON");
  }
}

function assertKnownFormat(json: unknown): void {
  const { data } = preamble.safeParse(json);
  if (!data) throw new SnapshotError("malformed", "header.format", "This is not a snapshot that the codec wrote");
  if (data.format_version !== FORMAT_VERSION) {
    const problem = `This release reads format ${FORMAT_VERSION}, not ${data.format_version}`;
    throw new SnapshotError("unknown_extension", "header.format_version", problem);
  }
  const [extension] = data.extensions;
  if (extension !== undefined) {
    throw new SnapshotError(
      "unknown_extension",
      "header.extensions",
      `This release does not know ${quoted(extension)}`,
    );
  }
}
