import type { Redactor } from "@agent-continuity/core/redaction/redactor";
import type { Input, Output } from "@agent-continuity/core/wire/contract";
import { ENDPOINTS, type Operation } from "@agent-continuity/core/wire/endpoints";
import { resolveHome } from "@agent-continuity/home/paths";
import { Delivery } from "./delivery.ts";
import { type DurableWrites, durableWrites } from "./durable.ts";
import type { ConnectOptions } from "./options.ts";
import { withFolderDefaults } from "./project.ts";
import { type Recovery, type RecoveryOptions, recover } from "./recover.ts";
import { chooseTarget, isExposed, type Target } from "./target.ts";
import type { RawRequest, RawResponse } from "./transport/raw.ts";
import { Transport } from "./transport/transport.ts";

export type { ConnectOptions };

/** The input may be left out where none of its fields is required. */
type Method<O extends Operation> =
  Record<string, never> extends Input<O>
    ? (input?: Input<O>) => Promise<Output<O>>
    : (input: Input<O>) => Promise<Output<O>>;

/** One method for each operation of the API. Each delivers the spool first, redacts its texts, and fails during an outage. */
export type Operations = { [O in Operation]: Method<O> };

export interface Client extends Operations {
  readonly home: string;
  /** `address` is a server's URL, `embedded`, or a database's URL without its password. */
  readonly store: Pick<Target, "kind" | "address">;
  readonly durable: DurableWrites;
  /** Delivers the spool, and says what is left in it. An outage is part of the result, not an error. */
  recover(options?: RecoveryOptions): Promise<Recovery>;
  /** Sends or receives a stream. Nothing in it is redacted. */
  stream(request: RawRequest): Promise<RawResponse>;
  /** Redacts as this store's settings said when it last answered. */
  redactor(): Redactor;
  /** A client with these options changed, such as for another folder, or with `local` for the embedded store. */
  with(changes: Pick<ConnectOptions, "cwd" | "local">): Client;
}

/**
 * A client for one store. Nothing is contacted before its first call, and it needs no closing.
 *
 * @example
 * const client = connect();
 * const { session_id } = await client.durable.createSession({ title: "Fix the cart total" });
 * const packet = await client.resume({ session_id, budget_tokens: 800 });
 */
export function connect(options: ConnectOptions = {}): Client {
  const home = resolveHome(options.home);
  const target = chooseTarget(home, options);
  if (isExposed(target))
    options.onWarning?.(`Warning: ${target.address} is plain HTTP, so your token and sessions travel unencrypted.`);

  const transport = new Transport(home, target, options);
  const delivery = new Delivery(home, target, transport, options.onWarning);
  const methods = (Object.keys(ENDPOINTS) as Operation[]).map((name) => [
    name,
    (input = {}) => delivery.call(name, input),
  ]);
  const operations = Object.fromEntries(methods) as Operations;
  const durable = durableWrites(home, delivery);
  const others = new Map<string, Client>();
  const inThisFolder = (input: Input<"createSession">) => withFolderDefaults(input, home, options.cwd ?? process.cwd());
  return {
    ...operations,
    createSession: async (input) => operations.createSession(inThisFolder(input)),
    home,
    store: { kind: target.kind, address: target.address },
    durable: { ...durable, createSession: async (input) => durable.createSession(inThisFolder(input)) },
    recover: (recovery = {}) => recover(home, delivery, recovery),
    async stream(request) {
      await delivery.catchUp();
      return transport.stream(request);
    },
    redactor: () => delivery.profile.redactor,
    with(changes) {
      const key = JSON.stringify(changes);
      const other = others.get(key) ?? connect({ ...options, ...(changes.local && { server: undefined }), ...changes });
      others.set(key, other);
      return other;
    },
  };
}
