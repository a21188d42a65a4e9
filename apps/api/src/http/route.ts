import type { Role } from "@agent-continuity/core/events/fields";
import type { Caller } from "@agent-continuity/store/access/caller";
import type { Store } from "@agent-continuity/store/store";
import type { FastifyReply, FastifyRequest } from "fastify";
import type * as z from "zod";

/** What the routes of one listener share. */
export interface Api {
  store: Store;
  /** Says who sent a request, or throws `unauthenticated`. It is asked before the body is read. */
  identify: (request: FastifyRequest) => Caller | Promise<Caller>;
  /** Rejects unless the database answers. It must not queue behind requests: busy is not down. */
  pingDatabase: () => Promise<unknown>;
  /** Aborted at shutdown, so that replies without an end can finish. */
  closing: AbortSignal;
}

export interface Call<Input> {
  api: Api;
  caller: Caller;
  input: Input;
  request: FastifyRequest;
  reply: FastifyReply;
  /** Waits for one of the few turns in which a request may hold a whole blob in memory. */
  waitForBulk: () => Promise<void>;
}

/** A body that is not one JSON document. */
export interface Streamed {
  mediaType: string;
  description: string;
}

/** A route that needs a caller. Serving, validation and the OpenAPI document all follow from this description. */
export interface Route<Schema extends z.ZodObject = z.ZodObject> {
  name: string;
  /** Such as `GET /v1/sessions/{session_id}`. */
  endpoint: string;
  summary: string;
  /** The least role that may call it. */
  role: Role;
  /** One flat object. The fields that the path does not name come from a POST's JSON body, or else the query. */
  input: Schema;
  /** Set if the request's body is not JSON. `request.body` is then the unread stream, of any length. */
  upload?: Streamed;
  output: z.ZodType | Streamed;
  /** Requests that arrive together share a connection and a commit, so they need not take turns. */
  sharesCommits?: boolean;
  /** Whether this request needs a whole blob in memory, however small its body. */
  isBulky?(input: z.output<Schema>): boolean;
  /** Gives the reply: an object, or a readable stream. */
  handle(call: Call<z.output<Schema>>): Promise<unknown>;
}

export function defineRoute<Schema extends z.ZodObject>(route: Route<Schema>): Route {
  return route;
}

export interface RouteLayout {
  method: "GET" | "POST";
  path: string;
  pathFields: string[];
  otherFieldsIn: "query" | "body";
}

export function layoutOf({ endpoint, upload }: Route): RouteLayout {
  const [method, path] = endpoint.split(" ") as [RouteLayout["method"], string];
  return {
    method,
    path,
    pathFields: path.match(/(?<=\{)\w+/g) ?? [],
    otherFieldsIn: method === "POST" && !upload ? "body" : "query",
  };
}
