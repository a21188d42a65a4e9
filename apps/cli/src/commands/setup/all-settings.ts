import { projectAt } from "@agent-continuity/client/project";
import { isContinuityError } from "@agent-continuity/core/errors";
import { readConfig } from "@agent-continuity/home/config";
import type { Context } from "../../context.ts";

/** The settings that hold in this folder. Those of the home folder are shown even when the store gives no answer. */
export async function allSettings(context: Context): Promise<object> {
  const { client, home, cwd } = context;
  const ofStore = await client.getSettings().catch((error: unknown) => {
    if (!isContinuityError(error)) throw error;
    return { store_error: error.toBody().error };
  });
  const { capture, agents } = readConfig(home);
  return {
    home,
    store: client.store.address,
    project: projectAt(home, cwd),
    capture,
    agents,
    ...ofStore,
  };
}
