import { setTimeout as sleep } from "node:timers/promises";
import { eventually } from "@agent-continuity/tests/eventually";
import type { Dice } from "../dice.ts";
import type { History } from "../history.ts";
import type { Stack } from "../stacks/stack.ts";
import { ApiWriter, type Branch } from "./api-writer.ts";
import { CommandWriter } from "./command-writer.ts";
import { Connection } from "./connection.ts";
import { demand } from "./http.ts";

const API_WRITERS = 8;
const SESSIONS = 3;

export interface Writers {
  /** The API's writers rest after this many more messages, so that a slow restart does not make a longer run. */
  allow(messages: number): void;
  stop(): Promise<void>;
  drainSpool(): Promise<void>;
}

/** Sets all the writers going, on sessions that they share. */
export async function startWriters(stack: Stack, dice: Dice, history: History): Promise<Writers> {
  const { product, addresses, commandEnv } = stack;
  const stopping = new AbortController();
  const script = new CommandWriter({ product, env: commandEnv, dice: dice.for("script"), history });
  await script.begin();
  const branches = await createSessions(stack);

  const writers: { step(): Promise<void> }[] = [script];
  for (let number = 1; number <= API_WRITERS; number++) {
    const name = `writer-${number}`;
    const network = { addresses, dice: dice.for(`${name}'s network`), stop: stopping.signal };
    const connection = new Connection({ ...network, token: await stack.tokenFor(name), history });
    writers.push(new ApiWriter({ name, connection, dice: dice.for(name), history, branches }));
  }
  let allowed = 0;
  const working = writers.map(async (writer) => {
    while (!stopping.signal.aborted) {
      await (writer === script || history.counts.acknowledged < allowed ? writer.step() : sleep(50));
    }
  });
  return {
    allow: (messages) => void (allowed = history.counts.acknowledged + messages),
    stop: async () => {
      stopping.abort();
      await Promise.all(working);
    },
    drainSpool: () => eventually(() => script.drain()),
  };
}

async function createSessions(stack: Stack): Promise<Branch[]> {
  const call = { path: "/v1/sessions", body: { title: "A shared task" }, token: await stack.tokenFor("owner") };
  return Promise.all(Array.from({ length: SESSIONS }, () => demand(stack.addresses[0]!, call)));
}
