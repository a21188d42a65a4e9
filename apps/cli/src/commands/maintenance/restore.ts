import { open } from "node:fs/promises";
import path from "node:path";
import { ContinuityError } from "@agent-continuity/core/errors";
import { ARCHIVE_PATHS, ARCHIVE_TYPE } from "@agent-continuity/core/wire/archives";
import type { Restored } from "@agent-continuity/core/wire/maintenance";
import { type Command, defineCommand } from "../../command.ts";
import { argument, flag, option } from "../../parameters.ts";

export const command: Command = defineCommand({
  summary: "Add a backup to the store, all or nothing",
  details:
    "The archive is checked whole first, and nothing is overwritten. A session that was begun again here, as by a hook, gets its history back and keeps its newer turns. Either engine reads the other's backups.",
  parameters: {
    file: argument(option("FILE", "An archive that backup wrote")),
    skipExisting: flag("Pass over the sessions that the store has, instead of refusing"),
  },
  examples: ["agent-continuity restore team.jsonl.gz"],
  async run({ file, skipExisting }, context) {
    const { client, cwd } = context;
    const archivePath = path.resolve(cwd, file);
    const archive = await open(archivePath);
    try {
      if ((await archive.stat()).isDirectory())
        throw new ContinuityError("invalid_input", `${file} is a folder, not an archive.`);
      context.progress("Checking and restoring…");
      const reply = await client.stream({
        method: "POST",
        path: ARCHIVE_PATHS.restore,
        query: { skip_existing: skipExisting },
        headers: { "content-type": ARCHIVE_TYPE },
        body: archive.createReadStream({ autoClose: false }),
      });
      return { data: { path: archivePath, store: client.store.address, ...(await reply.json<Restored>()) } };
    } finally {
      await archive.close();
    }
  },
});
