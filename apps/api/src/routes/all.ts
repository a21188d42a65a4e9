import type { Route } from "../http/route.ts";
import { archiveRoutes } from "./archives.ts";
import { followRoute } from "./follow.ts";
import { operationRoutes } from "./operations.ts";

export const allRoutes: readonly Route[] = [...operationRoutes, followRoute, ...archiveRoutes];
