import { Readable } from "node:stream";
import { StoredContent } from "@agent-continuity/store/attachments/stored-content";
import type { FastifyReply } from "fastify";

/** Turns an output whose content is still in the database into the stream of its JSON. Any other is left as it is. */
export function withStreamedContent(output: unknown, reply: FastifyReply): unknown {
  if (!hasStoredContent(output)) return output;
  const { content_base64: content, ...fields } = output;
  const closing = '"}';
  const opening = JSON.stringify({ ...fields, content_base64: "" }).slice(0, -closing.length);
  async function* parts(): AsyncGenerator<string> {
    yield opening;
    yield* content.base64();
    yield closing;
  }
  const length = Buffer.byteLength(opening) + Math.ceil(content.size / 3) * 4 + closing.length;
  reply.type("application/json; charset=utf-8").header("content-length", length);
  return Readable.from(parts(), { objectMode: false });
}

function hasStoredContent(output: unknown): output is { content_base64: StoredContent } {
  return (output as { content_base64?: unknown } | undefined)?.content_base64 instanceof StoredContent;
}
