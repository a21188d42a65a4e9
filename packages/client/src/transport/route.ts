import type { ClientRequest, RequestOptions } from "node:http";

/** The way to a store. */
export interface Route {
  /** `path` is the API's own, without the server's prefix. */
  request(options: RequestOptions & { path: string }): ClientRequest;
  /** Called when the route has failed, and will not be used again. */
  abandon?(): void;
}
