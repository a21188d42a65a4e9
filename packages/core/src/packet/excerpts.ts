import type { Code } from "../checkpoint/code.ts";
import { mostTelling } from "../checkpoint/excerpt.ts";
import type { Entry } from "./parts.ts";

const MAX_EXCERPTS = 30;

/** The excerpts that show the most of the names in use come first. */
export function excerptsOf({ excerpts, names }: Code): Entry<"code">[] {
  return mostTelling(excerpts, new Map(names), MAX_EXCERPTS).map((excerpt) => {
    const { position, text, path, call, source } = excerpt;
    return {
      item: { position, text, ...(path !== null && { path }), ...(call !== null && { call }), source },
      place: excerpts.indexOf(excerpt),
    };
  });
}
