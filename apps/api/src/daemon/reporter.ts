import type { Writable } from "node:stream";
import { buildOf, type DaemonReport } from "@agent-continuity/home/daemon-report";
import { serverProgram, VERSION } from "@agent-continuity/home/installation";

/** Tells the clients that are waiting how the daemon is doing. */
export class Reporter {
  readonly #listeners = new Set<Writable>();
  #report: DaemonReport;

  constructor(engine: DaemonReport["engine"]) {
    const program = serverProgram();
    this.#report = {
      state: "starting",
      pid: process.pid,
      version: VERSION,
      program: { path: program, build: buildOf(program) },
      engine,
      started_at: new Date().toISOString(),
    };
  }

  add(listener: Writable): void {
    const forget = () => this.#listeners.delete(listener);
    this.#listeners.add(listener.on("error", forget).on("close", forget));
    this.#tell(listener);
  }

  announce(change: Pick<DaemonReport, "state" | "error">): void {
    this.#report = { ...this.#report, ...change };
    for (const listener of this.#listeners) this.#tell(listener);
  }

  #tell(listener: Writable): void {
    listener.write(`${JSON.stringify(this.#report)}\n`);
  }
}
