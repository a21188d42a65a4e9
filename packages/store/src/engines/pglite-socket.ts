import { Duplex } from "node:stream";
import type { PGlite } from "@electric-sql/pglite";

/**
 * Lets `pg` talk to PGlite as if over a network. Both engines then share one driver, and with it the same types,
 * errors and prepared statements.
 */
export class PgliteSocket extends Duplex {
  readonly #postgres: PGlite;
  readonly #assertUsable: () => void;

  constructor(postgres: PGlite, assertUsable: () => void) {
    super();
    this.#postgres = postgres;
    this.#assertUsable = assertUsable;
  }

  connect(): void {
    process.nextTick(() => this.emit("connect"));
  }

  setNoDelay(): void {}
  ref(): void {}
  unref(): void {}
  override _read(): void {}

  override _writev(messages: { chunk: Buffer }[], done: (error?: Error) => void): void {
    const request = Buffer.concat(messages.map(({ chunk }) => chunk));
    // A statement blocks the thread. Giving each a turn of its own lets requests in between those of a long job.
    setImmediate(() => void this.#exchange(request).then(() => done(), done));
  }

  override _final(done: () => void): void {
    this.push(null);
    done();
  }

  async #exchange(request: Buffer): Promise<void> {
    this.#assertUsable();
    const reply: Buffer[] = [];
    // The bytes are a view of WebAssembly memory that the next write reuses.
    const onRawData = (bytes: Uint8Array) => void reply.push(Buffer.from(bytes));
    await this.#postgres.execProtocolRawStream(request, { syncToFs: false, onRawData });
    this.#assertUsable();
    if (reply.length > 0) this.push(Buffer.concat(reply));
  }
}
