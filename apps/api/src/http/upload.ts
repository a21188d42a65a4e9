import { randomUUID } from "node:crypto";
import { type FileHandle, open, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import type { Readable } from "node:stream";
import { assertSize } from "@agent-continuity/core/limits";
import type { FastifyRequest } from "fastify";
import { hungUp } from "./visit.ts";

const CHUNK_BYTES = 64 * 1024;

/** A request's body as it arrives. What a refusal leaves unread is passed over, so that the client can read why. */
export async function* chunksOf(request: FastifyRequest): AsyncGenerator<Buffer> {
  const body = request.body as Readable | undefined;
  try {
    if (body) yield* body.iterator({ destroyOnReturn: false });
  } catch {
    throw hungUp();
  } finally {
    body?.resume();
  }
}

/** A file with no name, which goes when it is closed, however this process ends. */
export async function withScratchFile<T>(use: (file: FileHandle) => Promise<T>): Promise<T> {
  const name = path.join(tmpdir(), `agent-continuity-${randomUUID()}`);
  const file = await open(name, "wx+", 0o600);
  try {
    await rm(name);
    return await use(file);
  } finally {
    await file.close();
  }
}

/** Lands a request's body on disk, so that `use` can read it twice, and no transaction waits for a slow sender. */
export function withUpload<T>(
  request: FastifyRequest,
  limitBytes: number,
  use: (source: () => AsyncIterable<Uint8Array>) => Promise<T>,
): Promise<T> {
  return withScratchFile(async (file) => {
    let size = 0;
    for await (const chunk of chunksOf(request)) {
      size += chunk.length;
      assertSize("The upload", size, limitBytes);
      await file.appendFile(chunk);
    }
    return use(() => readFromStart(file));
  });
}

export async function* readFromStart(file: FileHandle): AsyncGenerator<Buffer> {
  for (let position = 0; ;) {
    const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(CHUNK_BYTES), 0, CHUNK_BYTES, position);
    if (bytesRead === 0) return;
    position += bytesRead;
    yield buffer.subarray(0, bytesRead);
  }
}
