// Reads a JSON request within its user's share. The content of a large one waits on disk, not in memory.
import { createHash } from "node:crypto";
import { ContinuityError } from "@agent-continuity/core/errors";
import { assertSize, LIMITS } from "@agent-continuity/core/limits";
import type { Blob } from "@agent-continuity/store/attachments/blobs";
import type { FastifyRequest } from "fastify";
import { ContentSplitter } from "./content-splitter.ts";
import { parseJsonBody } from "./json-body.ts";
import { chunksOf, readFromStart, withScratchFile } from "./upload.ts";
import type { Visit } from "./visit.ts";

/** So much of each body is not counted, so that large requests can never shut out the ordinary ones. */
const FREE_BYTES = 64 * 1024;
const SMALL_CONTENT_REQUEST_BYTES = 1024 * 1024;
const CONTENT_REQUEST_BYTES = Math.ceil(LIMITS.blobBytes / 3) * 4 + SMALL_CONTENT_REQUEST_BYTES;

/** A body that is being gathered. Only what has arrived counts, so a length that is merely declared takes no room. */
class Gathering {
  readonly #visit: Visit;
  readonly #chunks: Buffer[] = [];
  #size = 0;

  constructor(visit: Visit) {
    this.#visit = visit;
  }

  add(chunk: Buffer): void {
    this.#size += chunk.length;
    if (this.#size > LIMITS.requestBytes) throw tooLarge();
    if (this.#size > FREE_BYTES) this.#visit.take("bodyBytes", chunk.length);
    this.#chunks.push(chunk);
  }

  parse(): unknown {
    return parseJsonBody(Buffer.concat(this.#chunks.splice(0)));
  }
}

export async function readJson(request: FastifyRequest, visit: Visit): Promise<unknown> {
  if (declaredBytes(request) > LIMITS.requestBytes) throw tooLarge();
  const body = new Gathering(visit);
  for await (const chunk of chunksOf(request)) body.add(chunk);
  return body.parse();
}

export function mayBeLarge(request: FastifyRequest): boolean {
  return "transfer-encoding" in request.headers || declaredBytes(request) > SMALL_CONTENT_REQUEST_BYTES;
}

/** `use` gets the body with its `content_base64` emptied, and a way to load that content, if it had any. */
export async function withContent<T>(
  request: FastifyRequest,
  visit: Visit,
  use: (body: unknown, loadContent: (() => Promise<Blob>) | undefined) => Promise<T>,
): Promise<T> {
  if (declaredBytes(request) > CONTENT_REQUEST_BYTES) throw tooLarge();
  visit.take("streams");
  return withScratchFile(async (file) => {
    const [splitter, body, hash] = [new ContentSplitter(), new Gathering(visit), createHash("sha256")];
    let size = 0;
    for await (const chunk of chunksOf(request)) {
      const { rest, content } = splitter.split(chunk);
      size += content.length;
      assertSize("The content", size, LIMITS.blobBytes);
      body.add(rest);
      hash.update(content);
      await file.appendFile(content);
    }
    async function loadContent(): Promise<Blob> {
      const content = Buffer.alloc(size);
      let filled = 0;
      for await (const chunk of readFromStart(file)) filled += chunk.copy(content, filled);
      return { sha256: hash.digest("hex"), size, content };
    }
    return use(body.parse(), splitter.found ? loadContent : undefined);
  });
}

function declaredBytes({ headers }: FastifyRequest): number {
  return Number(headers["content-length"] ?? 0);
}

function tooLarge(): ContinuityError {
  const message = "The request is over the limit of 32 MiB, or 64 MiB of content for a snapshot, patch or artifact.";
  return new ContinuityError("limit_exceeded", message);
}
