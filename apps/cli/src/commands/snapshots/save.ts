import { uploadSnapshot } from "@agent-continuity/client/snapshots/stored-bytes";
import { LIMITS } from "@agent-continuity/core/limits";
import { type Command, defineCommand } from "../../command.ts";
import { branchOption, id, sessionArgument } from "../../id-parameters.ts";
import { flag, option, required } from "../../parameters.ts";
import { readBytes } from "../../text-input.ts";

export const command: Command = defineCommand({
  summary: "Save an executor's exact state",
  details:
    "The bytes are stored unchanged and unredacted, and only you and those you grant it to can load them. " +
    "Keep the sha256 that this prints: loading asks for it.",
  parameters: {
    session: sessionArgument,
    branch: branchOption,
    inputFile: required(option("F", "The state: any bytes, up to 64 MiB; - for standard input")),
    profile: required(option("P", "The name of the state's format")),
    profileVersion: required(option("V", "The version of that format")),
    sourceHash: option("H", "A fingerprint of the code that wrote it"),
    parent: id("snap", "The snapshot that this one follows from"),
    terminal: flag("The executor has ended, and may not be forked from this snapshot"),
  },
  examples: ["agent-continuity snapshot-save sess_3f9a --input-file state.bin --profile forager --profile-version 2"],
  async run(values, { client }) {
    const bytes = await readBytes(values.inputFile, "A snapshot", LIMITS.blobBytes);
    const label = {
      session_id: values.session,
      branch: values.branch,
      profile: values.profile,
      profile_version: values.profileVersion,
      source_hash: values.sourceHash,
      parent_snapshot_id: values.parent,
      terminal: values.terminal,
    };
    return { data: await uploadSnapshot(client, label, bytes) };
  },
});
