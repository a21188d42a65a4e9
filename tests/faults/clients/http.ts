import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";

/** A port or a socket of the stack under test. */
export type Address = { host: "127.0.0.1"; port: number } | { socketPath: string };

export interface Call {
  path: string;
  /** With a body it is a POST. */
  body?: object;
  token?: string;
  signal?: AbortSignal;
}

export interface Answer {
  status: number;
  body: any;
}

export async function send(address: Address, { path, body, token, signal }: Call): Promise<Answer> {
  const headers = { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) };
  const request = http.request({ ...address, path, method: body ? "POST" : "GET", headers, signal });
  request.on("error", () => {}).end(body && JSON.stringify(body));
  const [response] = (await once(request, "response")) as [http.IncomingMessage];
  const content = await text(response);
  const isJson = response.headers["content-type"]?.startsWith("application/json");
  return { status: response.statusCode!, body: isJson ? JSON.parse(content) : content };
}

/** The body of a call that must succeed. */
export async function demand(address: Address, call: Call): Promise<any> {
  const { status, body } = await send(address, call);
  if (status !== 200) throw new Error(`${call.path} answered ${status}: ${JSON.stringify(body)}`);
  return body;
}
