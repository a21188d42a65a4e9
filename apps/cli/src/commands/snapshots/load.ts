import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import { writeNewFile } from "@agent-continuity/client/snapshots/new-file";
import { downloadSnapshot } from "@agent-continuity/client/snapshots/stored-bytes";
import { type Command, defineCommand } from "../../command.ts";
import { id } from "../../id-parameters.ts";
import { argument, option, required } from "../../parameters.ts";

export const command: Command = defineCommand({
  summary: "Write a snapshot to a file, if it has the hash that you kept",
  details: "The file is written whole or not at all, and never over different content.",
  parameters: {
    snapshot: argument(id("snap")),
    expectHash: required(option("H", "The sha256 that snapshot-save printed")),
    output: required(option("F", "The file to make")),
  },
  examples: ['agent-continuity snapshot-load snap_81c2 --expect-hash "$KEPT_SHA256" --output state.bin'],
  async run({ snapshot, expectHash, output }, { client, cwd }) {
    const { view, bytes } = await downloadSnapshot(client, { snapshot_id: snapshot, sha256: expectHash });
    const file = path.resolve(cwd, output);
    if (!holdsAlready(file, bytes)) writeNewFile(file, bytes);
    return { data: { path: file, ...view } };
  },
});

/** So that a script which was interrupted can simply be run again. */
function holdsAlready(file: string, bytes: Uint8Array): boolean {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats?.isFile() === true && stats.size === bytes.length && readFileSync(file).equals(bytes);
}
