import { Agent, request } from "node:http";
import { ensureDaemon } from "../daemon/daemon.ts";
import { databaseOf, type RemoteTarget, type Target } from "../target.ts";
import type { Route } from "./route.ts";

/** Without a `servername`, Node spends milliseconds working one out, though only TLS needs it. */
const PLAIN_AGENT = { keepAlive: true, servername: "" };
const PROXY_VARIABLE = /^(?:https?|all)_proxy$/i;

export async function findRoute(
  home: string,
  target: Target,
  patience: { wait: boolean; answerMs: number },
): Promise<Route> {
  if (target.kind === "remote") return remoteRoute(target);
  const socketPath = await ensureDaemon(home, { ...patience, database: databaseOf(target) });
  const agent = new Agent(PLAIN_AGENT);
  return { request: (options) => request({ ...options, socketPath, agent }) };
}

async function remoteRoute(target: RemoteTarget): Promise<Route> {
  const url = new URL(target.address);
  const isPlain = url.protocol === "http:" && !Object.keys(process.env).some((name) => PROXY_VARIABLE.test(name));
  const connect = isPlain ? plainRoute : (await import("./secure.ts")).secureRoute;
  const route = connect(url, target.caFile);
  const prefix = url.pathname.replace(/\/$/, "");
  return { ...route, request: (options) => route.request({ ...options, path: prefix + options.path }) };
}

function plainRoute(url: URL): Route {
  const agent = new Agent(PLAIN_AGENT);
  return { request: (options) => request(url, { ...options, agent }) };
}
