import type { ArtifactView } from "@agent-continuity/core/wire/attachments";
import { type Command, defineCommand } from "../../command.ts";
import { branchOption, sessionArgument } from "../../id-parameters.ts";
import { shortId } from "../../views/session.ts";
import { table } from "../../views/table.ts";
import { relativeTime } from "../../views/time.ts";
import { type LocalState, localState } from "./local-file.ts";

export const command: Command = defineCommand({
  summary: "List a branch's artifacts, and whether each file here is the same, changed or missing",
  parameters: { session: sessionArgument, branch: branchOption },
  examples: ["agent-continuity artifact-list sess_4f2a --format text"],
  async run({ session, branch }, { client, cwd }) {
    const recorded = await client.listArtifacts({ session_id: session, branch });
    const artifacts = [];
    for (const artifact of recorded.artifacts) artifacts.push({ ...artifact, state: await localState(artifact, cwd) });
    const rows = artifacts.map(rowOf);
    const headings = ["ARTIFACT", "KIND", "PATH", "BYTES", "COPIED", "HERE", "ADDED"];
    return { data: { artifacts }, text: () => table(headings, rows, "No artifacts.") };
  },
});

function rowOf({ artifact_id, kind, path, size, copied, state, at }: ArtifactView & { state: LocalState }) {
  return [shortId(artifact_id), kind, path, size, copied ? "yes" : "no", state, relativeTime(at)];
}
