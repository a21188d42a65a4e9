/** A request to a route that streams, and so is not among the JSON operations. */
export interface RawRequest {
  method: "GET" | "POST";
  /** Such as `/v1/admin/backup`. */
  path: string;
  query?: Record<string, unknown>;
  headers?: Record<string, string>;
  /** A stream is sent once; any other request is retried where that is safe. */
  body?: string | Uint8Array | AsyncIterable<string | Uint8Array>;
  signal?: AbortSignal | undefined;
}

/** A successful response. Reading it fails as `unreachable` if the connection breaks. */
export interface RawResponse {
  headers: Record<string, string | string[] | undefined>;
  body: AsyncIterable<Uint8Array>;
  /** Reads the whole body as JSON. */
  json<T>(): Promise<T>;
}
