import type { Client } from "@agent-continuity/client/client";
import { ContinuityError } from "@agent-continuity/core/errors";
import type { SessionView } from "@agent-continuity/core/wire/sessions";

/** Refuses now what the store would refuse later, when files have been changed, and what a dry run would never ask. */
export async function assertMayCarryOn(client: Client, { session_id, status, moved_to }: SessionView): Promise<void> {
  const justLook = `To get its files all the same: agent-continuity work apply ${session_id}`;
  if ((await client.whoami()).role === "reader") {
    throw new ContinuityError("denied", "Your token may only read, so it cannot take a task on.", {
      hint: `Ask an admin for a writer's token. ${justLook}`,
    });
  }
  if (moved_to !== null) {
    throw new ContinuityError("conflict", `Session ${session_id} has moved to ${moved_to}, and this copy is sealed.`, {
      hint: `Carry on there: agent-continuity login ${moved_to}`,
    });
  }
  if (status === "archived") {
    throw new ContinuityError("conflict", `Session ${session_id} is archived.`, {
      hint: `Run: agent-continuity reopen ${session_id}`,
    });
  }
}
