// The team's server as real processes, and plain HTTP against it.
import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Product, type RunOptions, type Started, useProduct } from "./product.ts";

export interface Running extends Started {
  /** Sends SIGTERM, and gives the exit code. */
  stop(): Promise<number | null>;
  /** The lines of its log so far. */
  logs(): any[];
}

export interface Reply {
  status: number;
  headers: Headers;
  /** Parsed, if it is JSON. */
  body: any;
}

/** Servers and workers on a product's AGENT_CONTINUITY_DATABASE_URL. Call `stopAll` before the database goes. */
export class Team {
  readonly #product: Product;
  readonly running: Running[] = [];

  constructor(product: Product) {
    this.#product = product;
  }

  async serve(env: RunOptions["env"] = {}, port = "0"): Promise<Running & { url: string }> {
    const server = await this.#start(
      ["serve", "--port", port],
      { AGENT_CONTINUITY_RATE_LIMIT: "0", ...env },
      "listening",
    );
    return { ...server, url: server.logs().find((line) => line.msg === "listening").url };
  }

  work(env: RunOptions["env"] = {}): Promise<Running> {
    return this.#start(["worker"], env, "working");
  }

  /** A token made as the first one is, through AGENT_CONTINUITY_DATABASE_URL. The daemon that this starts would also run jobs. */
  async firstToken(user = "admin"): Promise<string> {
    const { token } = await this.#product.json(["admin", "token-create", "--user", user, "--role", "admin"]);
    await this.#product.json(["daemon", "stop"]);
    return token;
  }

  async stopAll(): Promise<void> {
    await Promise.all(this.running.map((each) => each.stop()));
  }

  async #start(args: string[], env: RunOptions["env"], readyMessage: string): Promise<Running> {
    const started = this.#product.start(args, { env });
    const running = {
      ...started,
      logs: () =>
        started.output.stdout
          .split("\n")
          .slice(0, -1)
          .map((line) => JSON.parse(line)),
      stop: async () => {
        started.child.kill("SIGTERM");
        return (await started.finished).code;
      },
    };
    this.running.push(running);
    while (!running.logs().some((line) => line.msg === readyMessage)) {
      const ended = await Promise.race([started.finished, sleep(50)]);
      if (ended) throw new Error(`\`${args[0]}\` exited with ${ended.code}: ${ended.stderr}`);
    }
    return running;
  }
}

/** One server for the enclosing `describe` or file, and users who are logged in to it. */
export function useTeamServer() {
  const members: Product[] = [];
  let url = "";
  // Registered first, so that the server is gone before its database is dropped.
  afterAll(async () => {
    for (const member of members) await member.close();
    await team.stopAll();
  });
  const host = useProduct("postgres");
  const team = new Team(host);
  beforeAll(async () => void ({ url } = await team.serve()));

  /** A user with a home folder of their own. */
  async function member(user: string, role = "writer"): Promise<Product> {
    const { token } = await host.json(["admin", "token-create", "--user", user, "--role", role]);
    const product = new Product();
    members.push(product);
    await product.text(["login", url, "--global"], { input: token });
    return product;
  }

  return { member };
}

/** One user's HTTP requests to one server. */
export class HttpUser {
  readonly url: string;
  readonly token: string | undefined;

  constructor(url: string, token?: string) {
    this.url = url;
    this.token = token;
  }

  /** The environment in which the command line is this user. */
  get env() {
    return {
      AGENT_CONTINUITY_URL: this.url,
      AGENT_CONTINUITY_TOKEN: this.token,
      AGENT_CONTINUITY_DATABASE_URL: undefined,
    };
  }

  fetch(
    path: string,
    { headers, ...init }: Omit<RequestInit, "headers"> & { headers?: Record<string, string> } = {},
  ): Promise<Response> {
    return fetch(this.url + path, {
      ...init,
      headers: { ...(this.token && { authorization: `Bearer ${this.token}` }), ...headers },
    });
  }

  async get(path: string): Promise<Reply> {
    return read(await this.fetch(path));
  }

  /** A string is sent as it is, and anything else as JSON. */
  async post(path: string, body: unknown = {}): Promise<Reply> {
    const text = typeof body === "string" ? body : JSON.stringify(body);
    return read(
      await this.fetch(path, { method: "POST", body: text, headers: { "content-type": "application/json" } }),
    );
  }

  /** Another user, on a token that this admin makes. */
  async invite(user: string, role: string, projects?: string[]): Promise<HttpUser & { tokenId: string }> {
    const { body } = await this.post("/v1/admin/tokens", { user, role, projects });
    return Object.assign(new HttpUser(this.url, body.token), { tokenId: body.token_id });
  }

  /** Creates a session and begins a run in it. */
  async startTask(session: object = {}) {
    const { session_id, branch_id } = (await this.post("/v1/sessions", { title: "A task", ...session })).body;
    const path = `/v1/sessions/${session_id}`;
    const { run_id } = (await this.post(`${path}/runs`, { agent: "claude" })).body;
    const eventsPath = `${path}/runs/${run_id}/events`;
    const say = (text: string) =>
      this.post(eventsPath, { events: [{ event_id: newEventId(), type: "message.user", text }] });
    return { session_id, branch_id, run_id, path, eventsPath, say };
  }

  /** The value of a metric without labels. */
  async metric(name: string): Promise<number> {
    return Number(new RegExp(`^agent_continuity_${name} (.*)`, "m").exec((await this.get("/metrics")).body)?.[1]);
  }
}

export function newEventId(): string {
  return `evt_${randomBytes(16).toString("hex")}`;
}

async function read(response: Response): Promise<Reply> {
  const isJson = response.headers.get("content-type")?.startsWith("application/json");
  return {
    status: response.status,
    headers: response.headers,
    body: await (isJson ? response.json() : response.text()),
  };
}
