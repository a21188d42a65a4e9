// Backup, restore and push: the routes whose bodies are streams, not JSON documents.
import type { Route } from "../http/route.ts";

export const archiveRoutes: Route[] = [];
