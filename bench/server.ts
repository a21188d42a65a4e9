import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Pool } from "undici";
import { type Database, newDatabase } from "./database.ts";
import { Scratch } from "./scratch.ts";
import { nextTexts } from "./text.ts";

export interface Task {
  /** The session's path in the API. */
  path: string;
  runPath: string;
}

/** `serve` as a real process on a database of its own, reached over HTTP with a writer's token. */
export class Server {
  readonly database: Database;
  /** What makes the command line use this server. */
  clientEnv: NodeJS.ProcessEnv = {};
  readonly #scratch: Scratch;
  readonly #children: ChildProcessWithoutNullStreams[] = [];
  #http = new Pool("http://127.0.0.1");
  #headers: Record<string, string> = {};

  private constructor(database: Database) {
    this.database = database;
    this.#scratch = new Scratch({
      AGENT_CONTINUITY_DATABASE_URL: database.url,
      REDIS_URL: process.env.BENCH_REDIS_URL,
      AGENT_CONTINUITY_RATE_LIMIT: "0",
    });
  }

  static async start(): Promise<Server> {
    const server = new Server(await newDatabase());
    const { token } = server.#scratch.json<{ token: string }>([
      "admin",
      "token-create",
      "--user",
      "bench",
      "--role",
      "writer",
    ]);
    // The daemon that this started would run jobs too.
    server.#scratch.run(["daemon", "stop"]);
    const url = await server.#launch(["serve", "--port", "0"], /"url":"(.*?)"/);
    server.#http = new Pool(url, { connections: 16 });
    server.#headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    server.clientEnv = { AGENT_CONTINUITY_URL: url, AGENT_CONTINUITY_TOKEN: token };
    return server;
  }

  async startWorker(): Promise<void> {
    await this.#launch(["worker"], /(working)/);
  }

  /** With a body it is a POST. Anything but success ends the run. */
  call<Reply>(path: string, body?: object): Promise<Reply> {
    const request = { path, method: body ? "POST" : "GET", headers: this.#headers, body: body && JSON.stringify(body) };
    // No streams, since the clients share the cores with the server.
    return new Promise((resolve, reject) => {
      const chunks: Buffer[] = [];
      let status = 0;
      this.#http.dispatch(request, {
        onRequestStart() {},
        onResponseStart: (_controller, statusCode) => void (status = statusCode),
        onResponseData: (_controller, chunk) => void chunks.push(chunk),
        onResponseError: (_controller, error) => reject(error),
        onResponseEnd() {
          const text = Buffer.concat(chunks).toString();
          if (status < 300) resolve(JSON.parse(text));
          else reject(new Error(`${path} answered ${status}: ${text}`));
        },
      });
    });
  }

  /** Begins a run on the session's current branch, in a new session unless one is given. */
  async startTask(sessionPath?: string): Promise<Task> {
    const path =
      sessionPath ??
      `/v1/sessions/${(await this.call<{ session_id: string }>("/v1/sessions", { title: "A task" })).session_id}`;
    const { run_id } = await this.call<{ run_id: string }>(`${path}/runs`, { agent: "claude" });
    return { path, runPath: `${path}/runs/${run_id}/events` };
  }

  append({ runPath }: Task, texts: string[], first = 0): Promise<unknown> {
    const events = texts.map((text, index) => ({
      event_id: `evt_${randomUUID().replaceAll("-", "")}`,
      type: (first + index) % 2 === 0 ? "message.user" : "message.assistant",
      text,
    }));
    return this.call(runPath, { events });
  }

  async fill(task: Task, messages: number, batch = 1000): Promise<Task> {
    for (let sent = 0; sent < messages; sent += batch)
      await this.append(task, nextTexts(Math.min(batch, messages - sent)), sent);
    return task;
  }

  /** The age in milliseconds of the oldest event that is not yet folded and indexed; null when there is none. */
  async lagMs(): Promise<number | null> {
    const { rows } = await this.database.pool.query(`
      select extract(epoch from clock_timestamp() - min(oldest.recorded_at))::float8 * 1000 as lag
      from projections, lateral (
        select recorded_at from events
        where (session_id, branch_id) = (projections.session_id, projections.branch_id)
          and position > least(projections.position, indexed_position)
        order by position limit 1
      ) as oldest`);
    return rows[0].lag;
  }

  async caughtUp(): Promise<void> {
    while ((await this.lagMs()) !== null) await sleep(500);
  }

  /** Lets the worker and the database finish what seeding began, so that it does not run into the measurement. */
  async settle(): Promise<void> {
    await this.caughtUp();
    const uncompacted = "select from projections where compacted_position < position limit 1";
    while ((await this.database.pool.query(uncompacted)).rowCount) await sleep(500);
    await this.database.pool.query("vacuum analyze");
    await this.database.pool.query("checkpoint");
  }

  /** The most memory that the API has held. Only Linux tells. */
  peakBytes(): number {
    const status = readFileSync(`/proc/${this.#children[0]?.pid}/status`, "utf8");
    return Number(/VmHWM:\s*(\d+)/.exec(status)?.[1]) * 1024;
  }

  async close(): Promise<void> {
    await this.#http.close();
    await Promise.all(this.#children.filter((child) => child.kill()).map((child) => once(child, "close")));
    await this.database.pool.end();
    this.#scratch.close();
  }

  #launch(args: string[], ready: RegExp): Promise<string> {
    const child = this.#scratch.start(args);
    this.#children.push(child);
    child.stderr.pipe(process.stderr);
    return new Promise((resolve, reject) => {
      child.on("close", (code) => reject(new Error(`${args[0]} exited with ${code}`)));
      child.stdout.on("data", (output: Buffer) => {
        const found = ready.exec(output.toString())?.[1];
        if (found) resolve(found);
      });
    });
  }
}
