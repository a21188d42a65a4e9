import { isContinuityError } from "@agent-continuity/core/errors";
import { ARCHIVE_PATHS, ARCHIVE_TYPE } from "@agent-continuity/core/wire/archives";
import type { Arrived } from "@agent-continuity/core/wire/maintenance";
import type { Client } from "./client.ts";
import { isOutage } from "./transport/failures.ts";

/**
 * Moves a session to a server. The source is sealed first, so that nothing written meanwhile is left behind. A refusal
 * opens it again. After an outage the outcome is unknown, so it stays sealed, and pushing again finishes the move.
 */
export async function pushSession(
  source: Client,
  server: Client,
  session_id: string,
  project?: string,
): Promise<Arrived> {
  await server.whoami();
  const wasSealed = (await source.getSession({ session_id })).moved_to !== null;
  await source.sealSession({ session_id, moved_to: server.store.address });

  const path = ARCHIVE_PATHS.session.replace("{session_id}", session_id);
  try {
    const { body } = await source.stream({ method: "GET", path });
    const reply = await server.stream({
      method: "POST",
      path,
      query: { project },
      headers: { "content-type": ARCHIVE_TYPE },
      body,
    });
    return await reply.json<Arrived>();
  } catch (error) {
    const wasRefused = isContinuityError(error) && !isOutage(error);
    if (wasRefused && !wasSealed) await source.sealSession({ session_id, moved_to: null });
    throw error;
  }
}
