import { ContinuityError, type ErrorBody } from "@agent-continuity/core/errors";
import { credential, signOut } from "./credential.ts";
import { IS_LOCAL, SERVER_URL } from "./server.ts";

export interface Sending {
  method?: string;
  query?: Record<string, string | number | boolean | string[] | undefined>;
  body?: object;
  signal?: AbortSignal;
  /** Instead of the stored credential. */
  token?: string;
}

/** Gives a successful response, or throws a `ContinuityError`. A refusal of the stored credential signs out. */
export async function send(path: string, sending: Sending = {}): Promise<Response> {
  const { method, query = {}, body, signal, token = credential.value.token } = sending;
  const url = new URL(SERVER_URL + path);
  for (const [name, value] of Object.entries(query)) {
    for (const item of [value ?? []].flat()) url.searchParams.append(name, String(item));
  }
  const headers = { authorization: `Bearer ${token}`, ...(body && { "content-type": "application/json" }) };
  const response = await fetch(url, { method, headers, signal, body: body && JSON.stringify(body) }).catch(() => {
    throw unreachable();
  });
  if (response.ok) return response;

  const refusal = await refusalIn(response);
  if (refusal.code === "unauthenticated" && token === credential.value.token) signOut(refusal.message);
  throw refusal;
}

export function unreachable(): ContinuityError {
  return IS_LOCAL
    ? new ContinuityError("unreachable", "The daemon has stopped.", { hint: "Run `agent-continuity ui` again." })
    : new ContinuityError("unreachable", "The server cannot be reached.", { hint: "Check your connection." });
}

/** A proxy's own error page is not in our shape. */
async function refusalIn(response: Response): Promise<ContinuityError> {
  const body = (await response.json().catch(() => null)) as Partial<ErrorBody> | null;
  if (body?.error?.code) return new ContinuityError(body.error.code, body.error.message, { hint: body.error.hint });
  return new ContinuityError("unreachable", `The server answered with status ${response.status}.`);
}
