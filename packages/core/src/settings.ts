import * as z from "zod";

const days = z.number().min(0).max(365_000);

/** The settings that live in the database, and so hold for everyone who uses a store. */
export const storeSettings = z.object({
  retention: z
    .object({
      /** Whether the worker prunes by itself. */
      scheduled: z.boolean().default(false),
      completed_days: days.default(180),
      archived_days: days.default(90),
      /** Null for never. */
      idle_archive_days: days.nullable().default(null),
      max_backups: z.number().int().min(1).default(10),
    })
    .prefault({}),
  redaction: z
    .object({
      enabled: z.boolean().default(true),
      /** Regular expressions for secrets that the built-in rules do not know. */
      patterns: z.array(z.string().min(1).max(1000)).max(100).default([]),
    })
    .prefault({}),
});

export type StoreSettings = z.infer<typeof storeSettings>;
