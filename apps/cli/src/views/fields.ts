import { columns, oneLine } from "./table.ts";
import { relativeTime } from "./time.ts";

/** Any result as aligned names and values. Nested names are joined with dots. */
export function fields(data: object): string {
  return columns(Object.entries(data).flatMap(([name, value]) => rowsOf(name, value)));
}

function rowsOf(name: string, value: unknown): string[][] {
  if (value === undefined) return [];
  if (typeof value !== "object" || value === null) return [[oneLine(name), shown(name, value)]];
  const entries = Object.entries(value);
  if (entries.length === 0) return rowsOf(name, null);
  return entries.flatMap(([key, inner]) => rowsOf(`${name}.${key}`, inner));
}

function shown(name: string, value: unknown): string {
  if (value === null) return "-";
  if (typeof value !== "string") return JSON.stringify(value);
  const isTime = /(?:^|[._])at$/.test(name) && /^\d{4}-\d\d-\d\dT/.test(value);
  return isTime ? relativeTime(value) : oneLine(value);
}
