import manifest from "../../../../package.json" with { type: "json" };
import type { Handlers } from "../handlers.ts";

export const identityOperations: Handlers<"whoami"> = {
  whoami: async (store, { user, role, projects, token_created_at }) => ({
    user,
    role,
    projects,
    token_created_at: token_created_at?.toISOString() ?? null,
    store_id: store.id,
    version: manifest.version,
  }),
};
