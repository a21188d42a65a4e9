import { setTimeout as sleep } from "node:timers/promises";
import type { Dice } from "../dice.ts";
import type { History, Outcome } from "../history.ts";
import { type Address, type Answer, send } from "./http.ts";

const FIRST_PATIENCE_MS = 1000;

export interface Result {
  outcome: Outcome;
  body?: any;
}

export interface ConnectionOptions {
  addresses: Address[];
  token: string | undefined;
  dice: Dice;
  history: History;
  stop: AbortSignal;
}

/** One client's bad network. Each attempt goes to any server, and some replies never arrive. */
export class Connection {
  readonly #options: ConnectionOptions;

  constructor(options: ConnectionOptions) {
    this.#options = options;
  }

  /** Repeats a request until it has an answer, as the API's manual says to. Now and then it gives up instead. */
  async call(path: string, body?: object): Promise<Result> {
    const { dice, history, stop } = this.#options;
    for (let attempt = 1; !stop.aborted; attempt++) {
      const answer = await this.#attempt(path, body, attempt * FIRST_PATIENCE_MS);
      if (answer?.status === 200) return { outcome: "acknowledged", body: answer.body };
      // An earlier attempt may still be on its way, and be admitted once the lease has changed hands again.
      if (answer?.status === 409) return { outcome: attempt === 1 ? "refused" : "unknown" };
      if (answer) history.surprises.push(`${path} answered ${answer.status}: ${JSON.stringify(answer.body)}`);
      if (answer || dice.chance(5)) break;
      await sleep(Math.min(attempt * 20, 200));
    }
    return { outcome: "unknown" };
  }

  async #attempt(path: string, body: object | undefined, patienceMs: number): Promise<Answer | undefined> {
    const { addresses, token, dice, history } = this.#options;
    const hangsUp = dice.chance(2);
    const signal = AbortSignal.timeout(hangsUp ? dice.between(1, 10) : patienceMs);
    const answer = await send(dice.pick(addresses), { path, body, token, signal }).catch(() => undefined);
    if (answer ? dice.chance(2) : signal.aborted) {
      history.counts.lostReplies += 1;
      return undefined;
    }
    if (answer && answer.status !== 503) return answer;
    history.counts.outages += 1;
    return undefined;
  }
}
