import { Cluster, Redis, type RedisOptions } from "ioredis";
import type { Logger } from "../logger.ts";

export const QUEUE_NAME = "jobs";

export interface QueueAddress {
  redisUrl: string;
  /** Keeps apart the stores that share one Redis. */
  storeId: string;
}

export interface QueueConnection {
  redis: Redis | Cluster;
  /** What the queue's keys start with. */
  prefix: string;
}

export interface ConnectOptions extends Pick<RedisOptions, "enableOfflineQueue"> {
  /** Gives up the wait for a Redis that has never answered. */
  signal: AbortSignal;
}

const retryDelay = (attempt: number) => Math.min(attempt * 100, 1000);

/**
 * Waits until Redis answers, since only it can say whether it is a node of a cluster. The connection then tries again
 * for ever, and logs each outage once.
 */
export async function connectQueue(
  { redisUrl, storeId }: QueueAddress,
  log: Logger,
  { signal, enableOfflineQueue = true }: ConnectOptions,
): Promise<QueueConnection | undefined> {
  const node = new Redis(redisUrl, { maxRetriesPerRequest: null, retryStrategy: retryDelay, enableOfflineQueue });
  logOutages(node, log);
  const isReady = await untilReady(node, signal);
  if (!isReady) return undefined;
  // A user who may not ask is taken to have a single Redis.
  const info = await node.info("cluster").catch(() => "");
  if (node.status !== "ready") {
    node.disconnect();
    return connectQueue({ redisUrl, storeId }, log, { signal, enableOfflineQueue });
  }
  if (!info.includes("cluster_enabled:1")) return { redis: node, prefix: `agent-continuity:${storeId}` };

  const { host, port, username, password, tls } = node.options;
  node.disconnect();
  const cluster = new Cluster([{ host, port }], {
    redisOptions: { username, password, tls, maxRetriesPerRequest: null },
    clusterRetryStrategy: retryDelay,
    // A certificate is for the host's name, not for the address that it resolves to.
    ...(tls && { dnsLookup: (name, found) => found(null, name) }),
    enableOfflineQueue,
  });
  logOutages(cluster, log);
  // A job's script touches several keys, and the braces put them all in one slot.
  return (await untilReady(cluster, signal)) ? { redis: cluster, prefix: `agent-continuity:{${storeId}}` } : undefined;
}

function untilReady(redis: Redis | Cluster, signal: AbortSignal): Promise<boolean> {
  return new Promise((resolve) => {
    const giveUp = () => {
      redis.disconnect();
      resolve(false);
    };
    if (signal.aborted) return giveUp();
    signal.addEventListener("abort", giveUp);
    redis.once("ready", () => {
      signal.removeEventListener("abort", giveUp);
      resolve(true);
    });
  });
}

function logOutages(redis: Redis | Cluster, log: Logger): void {
  let down = false;
  redis.on("error", (error) => {
    if (!down) log.warn({ err: error }, "Redis cannot be reached");
    down = true;
  });
  redis.on("ready", () => {
    if (down) log.info("Redis is back");
    down = false;
  });
}
