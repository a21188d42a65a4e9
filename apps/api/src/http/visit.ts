import { ContinuityError } from "@agent-continuity/core/errors";
import type { FastifyReply } from "fastify";
import type { Load, Room } from "./load.ts";
import type { Turns } from "./turns.ts";

/** What one request holds of the server. It gives all back once its handler and its reply have both ended. */
export class Visit {
  readonly #load: Load;
  readonly #user: string;
  readonly #reply: FastifyReply;
  readonly #releases: (() => void)[] = [];

  constructor(load: Load, user: string, reply: FastifyReply) {
    this.#load = load;
    this.#user = user;
    this.#reply = reply;
  }

  take(kind: keyof Room, amount?: number): void {
    this.#releases.push(this.#load.admit(this.#user, kind, amount));
  }

  async waitFor(turns: Turns): Promise<void> {
    this.#releases.push(await turns.take(this.#user));
    if (this.#reply.raw.destroyed) throw hungUp();
  }

  /** Call it when the handler has ended, so that hanging up is no way to start more work than one's share. */
  leave(): void {
    const release = () => this.#releases.splice(0).forEach((each) => each());
    if (this.#reply.raw.destroyed) release();
    else this.#reply.raw.once("close", release);
  }
}

/** Nobody reads it. It is a fault of the request, so that it stays out of the log. */
export function hungUp(): ContinuityError {
  return new ContinuityError("invalid_input", "The connection ended before the request was served.");
}
