import type { SnapshotView } from "@agent-continuity/core/wire/attachments";
import { type Command, defineCommand } from "../../command.ts";
import { branchOption, sessionArgument } from "../../id-parameters.ts";
import { type Cell, table } from "../../views/table.ts";
import { relativeTime } from "../../views/time.ts";

const HEADINGS = ["SNAPSHOT", "PROFILE", "VERSION", "BYTES", "TERMINAL", "SAVED", "BY", "GRANTED TO"];

export const command: Command = defineCommand({
  summary: "List a branch's snapshots, without their content",
  parameters: { session: sessionArgument, branch: branchOption },
  examples: ["agent-continuity snapshot-list sess_3f9a --format text"],
  async run({ session, branch }, { client }) {
    const data = await client.listSnapshots({ session_id: session, branch });
    return { data, text: () => table(HEADINGS, data.snapshots.map(row), "No snapshots.") };
  },
});

function row(snapshot: SnapshotView): Cell[] {
  return [
    snapshot.snapshot_id,
    snapshot.profile,
    snapshot.profile_version,
    snapshot.size,
    snapshot.terminal ? "yes" : "no",
    relativeTime(snapshot.at),
    snapshot.author,
    snapshot.granted_to.join(", ") || null,
  ];
}
