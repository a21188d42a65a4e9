import { text } from "node:stream/consumers";
import { sha256Hex } from "@agent-continuity/core/log/chain";
import { contract, type Input, type Output } from "@agent-continuity/core/wire/contract";
import type { Operation } from "@agent-continuity/core/wire/endpoints";
import { createTestDatabase, describeWithPostgres } from "@agent-continuity/tests/services";
import { assertRole, type Caller } from "../access/caller.ts";
import { ensureUser } from "../access/users.ts";
import { StoredContent } from "../attachments/stored-content.ts";
import type { Engine } from "../engine.ts";
import { openPglite } from "../engines/pglite.ts";
import { openPostgres } from "../engines/postgres.ts";
import { operations } from "../operations.ts";
import { projectBranch } from "../projections/project.ts";
import { compactSession } from "../projections/compact.ts";
import { laggingBranches, sessionsToCompact } from "../projections/lag.ts";
import { randomId } from "../random.ts";
import { openStore } from "../open-store.ts";
import type { Store } from "../store.ts";

/** The operations as one user calls them, validated and authorised as the API does. */
export type User = { [O in Operation]: (input: Input<O>) => Promise<Output<O>> } & { caller: Caller };

export class TestStore {
  store!: Store;
  /** A writer for every project. */
  alice!: User;
  #engine!: Engine;
  #drop = async () => {};

  async open(kind: "pglite" | "postgres") {
    if (kind === "pglite") {
      this.#engine = await openPglite();
    } else {
      const database = await createTestDatabase();
      this.#engine = openPostgres(database.url);
      this.#drop = () => database.drop();
    }
    this.store = await openStore(this.#engine);
    this.alice = await this.user("alice");
    return this;
  }

  async close() {
    await this.store.close();
    await this.#drop();
  }

  /** Another server on the same database, with caches of its own. */
  secondServer() {
    return openStore(this.#engine);
  }

  async user(name: string, rights: Partial<Caller> = {}, store = this.store): Promise<User> {
    const user_id = await ensureUser(store.db, name);
    const caller: Caller = { user_id, user: name, role: "writer", projects: null, direct: false, ...rights };
    if (!caller.direct) {
      const { role, projects } = caller;
      const token_id = randomId("tok");
      await store.db
        .insertInto("tokens")
        .values({ token_id, token_hash: sha256Hex(token_id), user_id, role, projects })
        .execute();
    }
    const methods = Object.entries(contract).map(([operation, { role, input }]) => [
      operation,
      async (given: unknown) => {
        assertRole(caller, role);
        const output: any = await operations[operation as Operation](store, caller, input.parse(given) as never);
        if (!(output.content_base64 instanceof StoredContent)) return output;
        return { ...output, content_base64: await text(output.content_base64.base64()) };
      },
    ]);
    return { ...Object.fromEntries(methods), caller };
  }

  /** Does all that a worker would. */
  async runJobs() {
    for (const branch of await laggingBranches(this.store)) {
      while (await projectBranch(this.store, branch));
    }
    for (const sessionId of await sessionsToCompact(this.store)) await compactSession(this.store, sessionId);
  }
}

/** Runs `suite` once on each engine. Its tests share one store, so each makes sessions of its own. */
export function describeStore(suite: (t: TestStore, kind: "pglite" | "postgres") => void) {
  for (const [kind, describeEngine] of [
    ["pglite", describe],
    ["postgres", describeWithPostgres],
  ] as const) {
    describeEngine(`on ${kind}`, () => {
      const t = new TestStore();
      beforeAll(() => t.open(kind));
      afterAll(() => t.close());
      suite(t, kind);
    });
  }
}

export function message(text: string, type: "message.user" | "message.assistant" = "message.user") {
  return { event_id: randomId("evt"), type, text };
}

/** Begins a run, in a new session unless one is named. */
export async function startTask(
  user: User,
  start: Partial<Input<"beginRun">> = {},
  session: Partial<Input<"createSession">> = {},
) {
  const session_id = start.session_id ?? (await user.createSession({ title: "A task", ...session })).session_id;
  const { run_id, branch_id } = await user.beginRun({ agent: "claude", ...start, session_id });
  const append = (...events: Input<"appendEvents">["events"]) => user.appendEvents({ session_id, run_id, events });
  return {
    session_id,
    run_id,
    branch_id,
    append,
    say: (...texts: string[]) => append(...texts.map((text) => message(text))),
  };
}

/** A branch's whole log. */
export async function logOf(user: User, session_id: string, branch?: string) {
  const events = [];
  for (;;) {
    const page = await user.readLog({ session_id, branch, after: events.length });
    if (page.events.length === 0) return events;
    events.push(...page.events);
  }
}

export async function textsOf(user: User, session_id: string, branch?: string) {
  return (await logOf(user, session_id, branch)).flatMap((event) => ("text" in event ? [event.text] : []));
}
