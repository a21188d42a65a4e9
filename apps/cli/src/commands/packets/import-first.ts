import { importNamedFile } from "@agent-continuity/capture/ingest/import-transcript";
import { collisionMessage } from "@agent-continuity/capture/ingest/notes";
import type { Context } from "../../context.ts";
import type { PacketSource } from "./packet.ts";

/** Imports a transcript, and gives its live branch. Standard output is the packet's, so remarks go to standard error. */
export async function importFirst(file: string, encoding: string | undefined, context: Context): Promise<PacketSource> {
  const onProgress = (name: string, share: number) => context.progress(`Importing ${Math.floor(share * 100)}% ${name}`);
  const [imported] = await importNamedFile(context.client, file, {
    cause: "discovered",
    cwd: context.cwd,
    encoding,
    onProgress,
  });
  const { session_id, branch_id, store, notes, collisions } = imported;
  if (collisions > 0) context.warn(collisionMessage(imported));
  if (store !== context.client.store.address) context.turnTo(context.client.with({ local: true }));
  for (const note of notes) context.warn(note);
  return { sessionId: session_id, branch: branch_id };
}
