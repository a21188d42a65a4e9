// TLS and proxies, apart from the rest because they are slow to load.
import { setMaxListeners } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { checkServerIdentity, type PeerCertificate, rootCertificates } from "node:tls";
import { ContinuityError } from "@agent-continuity/core/errors";
import { decodeLeniently } from "@agent-continuity/home/text-file";
import { HttpProxyAgent } from "http-proxy-agent";
import { HttpsProxyAgent } from "https-proxy-agent";
import { getProxyForUrl } from "proxy-from-env";
import type { Route } from "./route.ts";

export function secureRoute(url: URL, caFile: string | undefined): Route {
  const proxy = proxyFor(url.href);
  const trust = caFile ? { ca: [...rootCertificates, readCertificates(caFile)] } : {};
  const [protocol, ProxyAgent] = url.protocol === "https:" ? [https, HttpsProxyAgent] : [http, HttpProxyAgent];
  // Destroying a request leaves its connection to a silent proxy open, and that would keep the process alive.
  const abandoned = new AbortController();
  setMaxListeners(0, abandoned.signal);
  const agent = proxy
    ? new ProxyAgent(proxy, { keepAlive: true, signal: abandoned.signal, ...trust })
    : new protocol.Agent({ keepAlive: true });
  // In a tunnel to an IP address, the certificate would be checked against "localhost".
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const tls = { ...trust, checkServerIdentity: (_: string, peer: PeerCertificate) => checkServerIdentity(host, peer) };
  return {
    request: (options) => protocol.request(url, { ...options, ...tls, agent }),
    abandon: () => abandoned.abort(),
  };
}

function proxyFor(address: string): string {
  const proxy = getProxyForUrl(address);
  if (proxy === "" || (/^https?:/.test(proxy) && URL.canParse(proxy))) return proxy;
  throw new ContinuityError("unreachable", "The proxy in the environment is not an http:// or https:// URL.", {
    hint: "Mend HTTPS_PROXY, HTTP_PROXY or ALL_PROXY, or name the server's host in NO_PROXY.",
  });
}

function readCertificates(file: string): string {
  try {
    return decodeLeniently(readFileSync(file));
  } catch (cause) {
    throw new ContinuityError("unreachable", `Cannot read the certificate authority's file, ${file}.`, { cause });
  }
}
