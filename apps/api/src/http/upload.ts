import { randomUUID } from "node:crypto";
import { type FileHandle, open, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { assertSize } from "@agent-continuity/core/limits";
import type { FastifyRequest } from "fastify";

const CHUNK_BYTES = 64 * 1024;

/** Lands a request's body on disk, so that `use` can read it twice, and no transaction waits for a slow sender. */
export async function withUpload<T>(
  request: FastifyRequest,
  limitBytes: number,
  use: (source: () => AsyncIterable<Uint8Array>) => Promise<T>,
): Promise<T> {
  const name = path.join(tmpdir(), `agent-continuity-${randomUUID()}`);
  const file = await open(name, "wx+", 0o600);
  try {
    // With no name, the file goes when it is closed, however this process ends.
    await rm(name);
    let size = 0;
    for await (const chunk of (request.body ?? []) as AsyncIterable<Buffer>) {
      size += chunk.length;
      assertSize("The upload", size, limitBytes);
      await file.appendFile(chunk);
    }
    return await use(() => readFromStart(file));
  } finally {
    await file.close();
  }
}

async function* readFromStart(file: FileHandle): AsyncGenerator<Uint8Array> {
  for (let position = 0; ;) {
    const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(CHUNK_BYTES), 0, CHUNK_BYTES, position);
    if (bytesRead === 0) return;
    position += bytesRead;
    yield buffer.subarray(0, bytesRead);
  }
}
