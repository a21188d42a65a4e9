import { Duplex } from "node:stream";

/** Gives Postgres's reply to some messages of its wire protocol. */
export type Exchange = (request: Uint8Array) => Promise<Uint8Array>;

/**
 * Lets `pg` talk to PGlite as if over a network. Both engines then share one driver, and with it the same types,
 * errors and prepared statements.
 */
export class PgliteSocket extends Duplex {
  readonly #exchange: Exchange;

  constructor(exchange: Exchange) {
    super();
    this.#exchange = exchange;
  }

  connect(): void {
    process.nextTick(() => this.emit("connect"));
  }

  setNoDelay(): void {}
  ref(): void {}
  unref(): void {}
  override _read(): void {}

  override _writev(messages: { chunk: Buffer }[], done: (error?: Error) => void): void {
    this.#exchange(Buffer.concat(messages.map(({ chunk }) => chunk))).then((reply) => {
      if (reply.length > 0) this.push(reply);
      done();
    }, done);
  }

  override _final(done: () => void): void {
    this.push(null);
    done();
  }
}
