import { embeddedBeside } from "@agent-continuity/capture/ingest/two-stores";
import type { Client } from "@agent-continuity/client/client";
import { eraseFromSpool } from "@agent-continuity/client/spool/erase";
import { erasableMessage, erasableText, spellingsOf } from "@agent-continuity/core/erasure/erased-text";
import { ContinuityError, isContinuityError } from "@agent-continuity/core/errors";
import { type Command, defineCommand, type Outcome } from "../../command.ts";
import type { Context } from "../../context.ts";
import { anyBranchOption, id } from "../../id-parameters.ts";
import { flag, option, optionalArgument } from "../../parameters.ts";
import { readOptionalText, textParameters } from "../../text-input.ts";
import { eraseEverywhere } from "./erase-everywhere.ts";
import { erasureView } from "./erasure-view.ts";
import { forgetLocalCopies } from "./local-copies.ts";

export const command: Command = defineCommand({
  summary: "Erase a secret that redaction missed, from one session or from all",
  details:
    "Shows what would change, unless given --apply. A snapshot, an artifact or a recorded file that holds the text goes whole. " +
    "Under a login, the embedded store is covered too. " +
    "Older backups and the agent's own files keep the secret, so revoke it too.",
  parameters: {
    session: optionalArgument(id("sess")),
    allSessions: flag("Find the text in every session that you may erase, recorded work included"),
    event: option("ID", "Erase all of this event's text"),
    ...textParameters,
    apply: flag("Erase it. This cannot be undone"),
    branch: anyBranchOption,
  },
  examples: [
    "agent-continuity erase --all-sessions --input-file secret.txt",
    "agent-continuity erase SESS --input-file secret.txt --apply",
    "agent-continuity erase SESS --event ID --apply",
  ],
  async run({ session, allSessions, event, apply, ...sources }, context) {
    if (allSessions === (session !== undefined)) {
      throw new ContinuityError("invalid_input", "Give either a session or --all-sessions.");
    }
    const given = await readOptionalText(sources);
    const text = given === undefined ? undefined : erasableText(given);
    if (session) return eraseInSession({ session_id: session, event_id: event, text, apply }, context);
    if (text !== undefined && event === undefined) return eraseEverywhere(text, apply, context);
    throw new ContinuityError("invalid_input", "--all-sessions erases a text, and takes no event.", {
      hint: "Give one of --text T, --input-file F and --input -.",
    });
  },
});

interface Wanted {
  session_id: string;
  event_id: string | undefined;
  text: string | undefined;
  apply: boolean;
}

async function eraseInSession(wanted: Wanted, context: Context): Promise<Outcome> {
  const { client, home } = context;
  const { session_id, event_id, apply } = wanted;
  const text = wanted.text ?? (event_id && (await messageOf(client, session_id, event_id)));
  const erasure = await client.erase(wanted);
  if (apply)
    forgetLocalCopies(home, [session_id], {
      texts: text ? spellingsOf(text) : [],
      eventIds: event_id ? [event_id] : [],
    });
  const spool_files = text ? eraseFromSpool(home, text, { apply }) : [];
  const local_copy = await eraseLocalCopy(wanted, text, embeddedBeside(client));
  const data = { ...erasure, spool_files, local_copy };
  return { data, text: () => erasureView(data) };
}

async function messageOf(client: Client, session_id: string, event_id: string): Promise<string | undefined> {
  const [place] = (await client.locateEvents({ session_id, event_ids: [event_id] })).events;
  if (!place) return undefined;
  const { events } = await client.readLog({ session_id, branch: place.branch_id, after: place.position - 1, limit: 1 });
  return events[0] && erasableMessage(events[0]);
}

/** A session that was pushed leaves a sealed copy in the embedded store. */
async function eraseLocalCopy(wanted: Wanted, text: string | undefined, embedded: Client | undefined) {
  // An event from after the push is not in the copy, though its text may be.
  const attempts = wanted.event_id && text ? [wanted, { ...wanted, event_id: undefined, text }] : [wanted];
  for (const attempt of attempts) {
    try {
      return (await embedded?.erase(attempt)) ?? null;
    } catch (error) {
      if (!isContinuityError(error, "not_found", "gone")) throw error;
    }
  }
  return null;
}
