import manifest from "../../../../package.json" with { type: "json" };
import type { Handlers } from "../handlers.ts";

export const identityOperations: Handlers<"whoami"> = {
  whoami: async (store, { user, role, projects }) => ({
    user,
    role,
    projects,
    store_id: store.id,
    version: manifest.version,
  }),
};
