// The bytes of a snapshot: a header and the node table, as canonical JSON.
import { createHash } from "node:crypto";
import * as z from "zod";
import { count, name, sha256 } from "../events/fields.ts";
import { canonicalJson } from "../json/canonical.ts";
import { refusalFor } from "./field-check.ts";
import { type GraphNode, SNAPSHOT_LIMITS } from "./nodes.ts";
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

const documentSchema = z.strictObject({
  ...preamble.shape,
  ...headerSchema.shape,
  values: z.custom<unknown[]>(Array.isArray),
});

export type Header = z.infer<typeof headerSchema>;

/** A captured state. Keep `sha256` apart from the bytes: restoring asks for it. */
export interface Snapshot extends Header {
  bytes: Uint8Array;
  sha256: string;
}

export function sha256Of(content: Uint8Array | string): string {
  return createHash("sha256").update(content).digest("hex");
}

/** The table has no objects in it, so `JSON.stringify` is canonical for it. Its key sorts last, after the header. */
function serialise(header: Header, nodes: GraphNode[]): string {
  const head = canonicalJson({ ...header, format: FORMAT, format_version: FORMAT_VERSION, extensions: [] });
  return `${head.slice(0, -1)},"values":${JSON.stringify(nodes)}}`;
}

export function writeDocument(header: Header, nodes: GraphNode[]): Snapshot {
  const bytes = Buffer.from(serialise(header, nodes));
  assertSnapshotSize(bytes.length);
  return { ...structuredClone(header), bytes, sha256: sha256Of(bytes) };
}

export function assertSnapshotSize(bytes: number): void {
  if (bytes > SNAPSHOT_LIMITS.bytes) {
    const problem = `The snapshot is over the limit of ${SNAPSHOT_LIMITS.bytes / 2 ** 20} MiB`;
    throw new SnapshotError("limit_exceeded", "$", problem);
  }
}

export interface Document {
  header: Header;
  /** Not yet checked. */
  nodes: unknown[];
  /** Call it once the nodes are known to be sound: it refuses every spelling but the canonical one. */
  assertCanonical(nodes: GraphNode[]): void;
}

/** Checks the hash before it looks at anything else. */
export function readDocument(bytes: Uint8Array, expectedSha256: string): Document {
  assertSnapshotSize(bytes.length);
  if (typeof expectedSha256 !== "string" || sha256Of(bytes) !== expectedSha256.toLowerCase()) {
    throw new SnapshotError("hash_mismatch", "$", "The snapshot does not have the expected SHA-256");
  }
  const { text, json } = parse(bytes);
  assertKnownFormat(json);
  const parsed = documentSchema.safeParse(json);
  if (!parsed.success) throw refusalFor(parsed.error.issues[0] as z.core.$ZodIssue, json, "header");

  const { profile, terminal, lineage, origin, values } = parsed.data;
  if (values.length > SNAPSHOT_LIMITS.objects) {
    throw new SnapshotError("limit_exceeded", "$", `The state is over the limit of ${SNAPSHOT_LIMITS.objects} objects`);
  }
  const header = { profile, terminal, lineage, origin };
  const assertCanonical = (nodes: GraphNode[]): void => {
    if (serialise(header, nodes) !== text) throw new SnapshotError("malformed", "$", "The JSON is not canonical");
  };
  return { header, nodes: values, assertCanonical };
}

function parse(bytes: Uint8Array): { text: string; json: unknown } {
  try {
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    return { text, json: JSON.parse(text) };
  } catch {
    // The parser's own message would quote the state.
    throw new SnapshotError("malformed", "$", "The snapshot is not JSON in UTF-8");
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
