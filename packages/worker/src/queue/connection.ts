import { Redis, type RedisOptions } from "ioredis";
import type { Logger } from "../logger.ts";

export const QUEUE_NAME = "jobs";

export interface QueueAddress {
  redisUrl: string;
  /** Keeps apart the stores that share one Redis. */
  storeId: string;
}

export function keyPrefix({ storeId }: QueueAddress): string {
  return `agent-continuity:${storeId}`;
}

/** A connection that tries again for ever, and logs each outage once. */
export function connectRedis({ redisUrl }: QueueAddress, log: Logger, options: RedisOptions = {}): Redis {
  const redis = new Redis(redisUrl, {
    maxRetriesPerRequest: null,
    retryStrategy: (attempt) => Math.min(attempt * 100, 1000),
    ...options,
  });
  let down = false;
  redis.on("error", (error) => {
    if (!down) log.warn({ err: error }, "Redis cannot be reached");
    down = true;
  });
  redis.on("ready", () => {
    if (down) log.info("Redis is back");
    down = false;
  });
  return redis;
}
