import { eventually } from "@agent-continuity/tests/eventually";
import type { Fault } from "./stack.ts";

/** What `childService` gives. */
interface Service {
  start(): Promise<void>;
  stop(signal?: string): Promise<unknown> | undefined;
  ended(): Promise<unknown> | undefined;
}

/** A child process of the harness, and the faults that it can suffer. */
export class Supervised {
  readonly #name: string;
  readonly #service: Service;
  #isUp = false;

  constructor(name: string, service: Service) {
    this.#name = name;
    this.#service = service;
  }

  /** A start may fail for a moment, while the port is taken or the database is recovering. */
  async start(): Promise<void> {
    if (this.#isUp) return;
    await eventually(() => this.#service.start());
    this.#isUp = true;
    void this.#service.ended()?.then(() => (this.#isUp = false));
  }

  async stop(signal?: string): Promise<void> {
    await this.#service.stop(signal);
    this.#isUp = false;
  }

  get killed(): Fault {
    return {
      name: `${this.#name} killed`,
      kills: true,
      strike: async (meanwhile) => {
        if (!this.#isUp) throw new Error(`${this.#name} has ended by itself.`);
        await this.stop("SIGKILL");
        await meanwhile();
        await this.start();
      },
    };
  }

  /** It wakes with old requests in hand and an old picture of the store. */
  get frozen(): Fault {
    return {
      name: `${this.#name} frozen`,
      kills: false,
      strike: async (meanwhile) => {
        void this.#service.stop("SIGSTOP");
        await meanwhile().finally(() => void this.#service.stop("SIGCONT"));
      },
    };
  }
}
