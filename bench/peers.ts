// The peers are installed only for a run, so they are loaded by path and described here.
import { pathToFileURL } from "node:url";
import { installedPath } from "@agent-continuity/home/installation";

export interface Emmett {
  append(stream: string, texts: string[]): Promise<unknown>;
  close(): Promise<void>;
}

export interface LangGraph {
  turn(thread: string, requests: string[], reply: string): Promise<void>;
  load(thread: string): Promise<{ messages: number; checkpoint: unknown }>;
  fork(checkpoint: unknown): Promise<unknown>;
  close(): Promise<void>;
}

export function openEmmett(url: string): Promise<Emmett> {
  return openPeer("emmett", url);
}

export function openLangGraph(url: string, channel: "default" | "delta"): Promise<LangGraph> {
  return openPeer("langgraph", url, channel);
}

async function openPeer<Peer>(name: string, ...settings: string[]): Promise<Peer> {
  const peer = await import(pathToFileURL(installedPath("bench/peers", `${name}.mjs`)).href);
  return peer.open(...settings);
}
