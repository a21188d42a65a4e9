import { ContinuityError } from "@agent-continuity/core/errors";
import type { Client } from "@agent-continuity/client/client";
import { twinId } from "@agent-continuity/core/ids";
import type { NoteView, OfferedRule } from "@agent-continuity/core/wire/notes";
import type { Context } from "../../context.ts";
import { storesInView } from "../../stores-in-view.ts";

export type InStore<T> = T & { store: string };

export async function notesIn(stores: Client[], project: string): Promise<InStore<NoteView>[]> {
  const lists = await Promise.all(
    stores.map(async (one) =>
      (await one.listNotes({ project })).notes.map((note) => ({ ...note, store: one.store.address })),
    ),
  );
  return lists.flat();
}

export async function offersIn(stores: Client[], project: string): Promise<InStore<OfferedRule>[]> {
  const offers = new Map<string, InStore<OfferedRule>>();
  for (const one of stores.toReversed()) {
    for (const offer of (await one.listOfferedRules({ project })).offers) {
      offers.set(offer.id, { ...offer, store: one.store.address });
    }
  }
  return [...offers.values()];
}

export function isOfferId(typed: string): boolean {
  return typed.startsWith("offer_");
}

export async function findOffer(
  typed: string,
  project: string,
  context: Context,
): Promise<OfferedRule & { client: Client }> {
  const found = [];
  for (const client of await storesInView(context)) {
    const { offers } = await client.listOfferedRules({ project });
    found.push(...offers.filter(({ id }) => id.startsWith(typed)).map((offer) => ({ ...offer, client })));
  }
  return theOne(found, typed, `rule on offer in ${project}`);
}

/** The note that `typed` is the id of, or the start of the id, in whichever project unless one is named. */
export async function findNote(
  typed: string,
  context: Context,
  project: string | undefined,
): Promise<{ id: string; client: Client }> {
  const digits = /^(?:note_)?([0-9a-f]{1,32})$/.exec(typed)?.[1];
  const found = [];
  for (const client of digits ? await storesInView(context) : []) {
    const { ids } = await client.completeId({ prefix: `sess_${digits}` });
    for (const session_id of ids) {
      const isThere = project === undefined || (await client.getSession({ session_id })).project === project;
      if (isThere) found.push({ id: twinId("note", session_id), client });
    }
  }
  return theOne(found, typed, "note");
}

/** What was pushed is in both stores, and the server's comes first. */
function theOne<T extends { id: string }>(found: T[], typed: string, noun: string): T {
  const hint = "See the ids with: agent-continuity notes";
  const [first] = found;
  if (!first)
    throw new ContinuityError("not_found", `There is no ${noun} with the id ${JSON.stringify(typed)}.`, { hint });
  if (found.every(({ id }) => id === first.id)) return first;
  throw new ContinuityError("invalid_input", `More than one id starts with ${typed}.`, { hint });
}
