import { noteRemoval } from "@agent-continuity/capture/ingest/erasures";
import { embeddedBeside, findSession } from "@agent-continuity/capture/ingest/two-stores";
import { isContinuityError } from "@agent-continuity/core/errors";
import { type Command, defineCommand } from "../../command.ts";
import { sessionArgument } from "../../id-parameters.ts";
import { flag } from "../../parameters.ts";
import { forgetLocalCopies } from "./local-copies.ts";
import { removalView } from "./removal-view.ts";

export const command: Command = defineCommand({
  summary: "Remove a session for good, with its branches, artifacts and snapshots",
  details:
    "Shows what would go, unless given --apply. A tombstone keeps an import or a late record from reviving it. Under a login, its copy in the embedded store goes too.",
  parameters: { session: sessionArgument, apply: flag("Remove it. This cannot be undone") },
  examples: ["agent-continuity delete SESS --apply"],
  async run({ session, apply }, context) {
    const { client, home } = context;
    const request = { session_id: session, apply };
    const embedded = embeddedBeside(client);
    const copyIn = embedded && (await findSession(embedded, session)) ? embedded : undefined;
    const removal = await client.deleteSession(request).catch((error: unknown) => {
      // An admin or the server's retention came first, and only the copy is left.
      if (copyIn && isContinuityError(error, "gone")) return undefined;
      throw error;
    });
    if (apply) {
      noteRemoval(client, session);
      forgetLocalCopies(home, [session]);
    }
    const local_copy = (await copyIn?.deleteSession(request)) ?? null;

    const action = apply ? "removed" : "remove";
    const rows = [
      removal && { ...removal, action },
      local_copy && { ...local_copy, action: `${action} (local copy)` },
    ].flatMap((row) => row ?? []);
    for (const { warning } of rows) if (warning) context.warn(warning);
    return { data: { ...(removal ?? local_copy), local_copy }, text: () => removalView(rows, apply) };
  },
});
