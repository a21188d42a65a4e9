import type { FastifyReply, FastifyRequest } from "fastify";

/** Hangs up on a client that has sent or read nothing for `stallMs`, unless it is the one that is kept waiting. */
export function hangUpOnStall({ raw: request }: FastifyRequest, { raw: reply }: FastifyReply, stallMs: number): void {
  reply.setTimeout(stallMs, () => {
    const owesBody = !request.complete && request.readableLength === 0;
    if (owesBody || reply.writableLength > 0) reply.destroy();
    else reply.setTimeout(stallMs);
  });
}
