import type { Handlers } from "../handlers.ts";

const unbuilt = () => Promise.reject(new Error("Search is not built yet."));

export const searchOperations: Handlers<"expand" | "expandCursor" | "search"> = {
  expand: unbuilt,
  expandCursor: unbuilt,
  search: unbuilt,
};
