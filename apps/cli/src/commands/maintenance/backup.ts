import { existsSync, statSync } from "node:fs";
import path from "node:path";
import { ContinuityError } from "@agent-continuity/core/errors";
import { type Command, defineCommand } from "../../command.ts";
import { option } from "../../parameters.ts";
import { dropOldBackups, newBackupPath, saveBackup } from "./backup-files.ts";

export const command: Command = defineCommand({
  summary: "Write the whole store to one archive, while writes go on",
  details: "Without --output it goes to backups/ in the home folder, where the latest retention.max_backups are kept.",
  parameters: { output: option("F", "A new file to write") },
  examples: ["agent-continuity backup", "agent-continuity backup --output team.jsonl.gz"],
  async run({ output }, context) {
    const { client, home, cwd } = context;
    const { store_id } = await client.whoami();
    const file = output === undefined ? newBackupPath(home, store_id) : path.resolve(cwd, output);
    if (existsSync(file))
      throw new ContinuityError("conflict", `${file} already exists.`, { hint: "Name a new file." });

    if (context.env.DATABASE_URL && client.store.address === "embedded" && !context.globals.local) {
      context.warn(
        "Warning: this backs up the embedded store. For the database in DATABASE_URL, set AGENT_CONTINUITY_DATABASE_URL.",
      );
    }
    const { retention } = await client.getSettings();
    context.progress("Backing up…");
    await saveBackup(client, file);
    const removed = output === undefined ? dropOldBackups(home, store_id, retention.max_backups) : [];
    return { data: { path: file, store: client.store.address, size: statSync(file).size, removed } };
  },
});
