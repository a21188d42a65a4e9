import type { AddressInfo } from "node:net";
import { ContinuityError } from "@agent-continuity/core/errors";
import type { FastifyInstance } from "fastify";
import * as z from "zod";
import { type AppOptions, closeApp } from "../app.ts";
import { buildLoopbackApp } from "./loopback-app.ts";
import { LINK_LIFE_MS, Passes } from "./passes.ts";

const LOOPBACK = "127.0.0.1";

/** The daemon's page. It listens on no TCP port until `ui` asks for a link, which only the private socket gives. */
export class LocalPage {
  readonly #options: AppOptions;
  readonly #passes = new Passes();
  /** By the port that was asked for, where 0 is any. */
  readonly #listeners = new Map<number, Promise<FastifyInstance>>();

  constructor(socketApp: FastifyInstance, options: AppOptions) {
    this.#options = options;
    socketApp.post("/page/links", async (request) => {
      const { port } = z.object({ port: z.coerce.number().default(0) }).parse(request.query);
      const { server } = await this.#listenerOn(port);
      return {
        address: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`,
        code: this.#passes.issueCode(),
        expires_at: new Date(Date.now() + LINK_LIFE_MS).toISOString(),
      };
    });
  }

  /** Whether a link is out that someone may still open. */
  isAwaited(): boolean {
    return this.#passes.hasUnusedCode();
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.#listeners.values()].map((listener) => listener.then(closeApp)));
  }

  #listenerOn(port: number): Promise<FastifyInstance> {
    const listener = this.#listeners.get(port) ?? this.#listen(port);
    this.#listeners.set(port, listener);
    return listener;
  }

  async #listen(port: number): Promise<FastifyInstance> {
    const app = buildLoopbackApp(this.#options, this.#passes);
    await app.listen({ host: LOOPBACK, port }).catch((error: NodeJS.ErrnoException) => {
      this.#listeners.delete(port);
      throw new ContinuityError("invalid_input", `Cannot listen on ${LOOPBACK}, port ${port}: ${error.code}.`, {
        hint: "Choose another --port, or leave it out.",
      });
    });
    return app;
  }
}
