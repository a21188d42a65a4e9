import { storesOf } from "@agent-continuity/capture/ingest/two-stores";
import type { Client } from "@agent-continuity/client/client";
import { eraseFromSpool } from "@agent-continuity/client/spool/erase";
import { spellingsOf } from "@agent-continuity/core/erasure/erased-text";
import { isContinuityError } from "@agent-continuity/core/errors";
import { readCredentials } from "@agent-continuity/home/credentials";
import type { Outcome } from "../../command.ts";
import type { Context } from "../../context.ts";
import { EXIT_CODES } from "../../frame/failure.ts";
import { everywhereView, type ErasureEverywhere } from "./erasure-view.ts";
import { forgetLocalCopies } from "./local-copies.ts";

export async function eraseEverywhere(text: string, apply: boolean, context: Context): Promise<Outcome> {
  const { client, home } = context;
  const data: ErasureEverywhere = {
    applied: apply,
    sessions: [],
    stores: [],
    other_servers: Object.keys(readCredentials(home)).filter((server) => server !== client.store.address),
    // First, or a record that the calls below deliver could bring the text to a session that they have passed.
    spool_files: eraseFromSpool(home, text, { apply }),
  };
  for (const each of storesOf(client)) await eraseInStore(each, text, data, context);
  const changed = data.sessions.filter(({ applied }) => applied).map(({ session_id }) => session_id);
  if (apply) forgetLocalCopies(home, changed, { texts: spellingsOf(text) });
  return { data, text: () => everywhereView(data), exitCode: exitCodeOf(data) };
}

/** One store's outage does not keep the text in the other. */
async function eraseInStore(client: Client, text: string, data: ErasureEverywhere, context: Context): Promise<void> {
  const store = client.store.address;
  const report: ErasureEverywhere["stores"][number] = { store, searched: 0, warning: null, error: null };
  data.stores.push(report);
  try {
    let after: string | undefined;
    do {
      context.progress(`Searching ${store}: ${report.searched} sessions so far`);
      const page = await client.eraseEverywhere({ text, apply: data.applied, after });
      data.sessions.push(...page.sessions.map((session) => ({ store, ...session })));
      report.searched += page.searched;
      report.warning = page.warning;
      after = page.next ?? undefined;
    } while (after);
  } catch (error) {
    if (!isContinuityError(error)) throw error;
    report.error = error.toBody().error;
  }
}

function exitCodeOf({ applied, sessions, stores }: ErasureEverywhere): number {
  const failure = stores.find(({ error }) => error)?.error;
  if (failure) return EXIT_CODES[failure.code];
  return applied && sessions.some(({ refused }) => refused) ? EXIT_CODES.denied : 0;
}
