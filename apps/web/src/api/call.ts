import type { Input, Output } from "@agent-continuity/core/wire/contract";
import { ENDPOINTS, type Operation } from "@agent-continuity/core/wire/endpoints";
import { send, type Sending, unreachable } from "./send.ts";

/** One operation of the API, typed by the wire contract. */
export async function call<O extends Operation>(
  operation: O,
  input: Input<O>,
  options: Pick<Sending, "signal" | "token"> = {},
): Promise<Output<O>> {
  const [method, template = ""] = ENDPOINTS[operation].split(" ");
  const given = input as Record<string, string>;
  const path = template.replace(/\{(\w+)\}/g, (_, name: string) => encodeURIComponent(given[name] ?? ""));
  const fields = Object.fromEntries(Object.entries(given).filter(([name]) => !template.includes(`{${name}}`)));
  const response = await send(path, { ...options, method, [method === "GET" ? "query" : "body"]: fields });
  return (await response.json().catch(() => Promise.reject(unreachable()))) as Output<O>;
}
