import { rewriteSpool } from "@agent-continuity/client/spool/erase";
import { ERASED_MARK } from "@agent-continuity/core/erasure/fingerprint";
import type { Output } from "@agent-continuity/core/wire/contract";
import { type Command, defineCommand } from "../../command.ts";
import { anyBranchOption, sessionArgument } from "../../id-parameters.ts";
import { flag, option } from "../../parameters.ts";
import { readOptionalText, textParameters } from "../../text-input.ts";
import { shortId } from "../../views/session.ts";
import { table } from "../../views/table.ts";
import { forgetLocalCopies } from "./local-copies.ts";

export const command: Command = defineCommand({
  summary: "Erase a secret that redaction missed, from every branch of a session",
  details:
    "Shows what would change, unless given --apply. A blob that holds the text goes whole. " +
    "Older backups and the agent's own files keep it, so revoke the secret too.",
  parameters: {
    session: sessionArgument,
    event: option("ID", "Erase all of this event's text"),
    ...textParameters,
    apply: flag("Erase it. This cannot be undone"),
    branch: anyBranchOption,
  },
  examples: ["agent-continuity erase SESS --input-file secret.txt", "agent-continuity erase SESS --event ID --apply"],
  async run({ session, event, apply, ...sources }, { client, home }) {
    const text = await readOptionalText(sources);
    const erasure = await client.erase({ session_id: session, event_id: event, text, apply });
    if (apply) forgetLocalCopies(home, [session]);
    const spool_files =
      text === undefined ? [] : rewriteSpool(home, (held) => held.replaceAll(text.trim(), ERASED_MARK), { apply });
    return { data: { ...erasure, spool_files }, text: () => erasureView(erasure, spool_files) };
  },
});

function erasureView({ applied, events, blobs, kept }: Output<"erase">, spoolFiles: string[]): string {
  const changes = [
    ...events.map((event) => ({
      ...event,
      effect: event.whole ? "All of its text goes." : "The text goes, and the rest stays.",
    })),
    ...blobs.map((blob) => ({ ...blob, effect: "Its stored content goes whole." })),
    ...kept.map((event) => ({ ...event, effect: `Kept. ${event.reason}` })),
  ];
  const rows = changes.map(({ branch_id, position, type, effect }) => [shortId(branch_id), position, type, effect]);
  return [
    table(["BRANCH", "POSITION", "TYPE", "EFFECT"], rows, "No stored event holds it."),
    ...spoolFiles.map((file) => `Also in the spool: ${file}`),
    applied ? "Erased." : "Nothing was changed. Add --apply to erase.",
  ].join("\n");
}
