import { randomBytes } from "node:crypto";

/** One answer of the model. With `shell`, it also asks for that command to be run. */
export interface Answer {
  say: string;
  shell?: string;
  /** How long the agent should wait for it, where the model has a say. */
  timeoutMs?: number;
}

export interface Refusal {
  headers: Record<string, string | number>;
  body: object;
}

/** One provider's API, as far as an agent needs it to hold a conversation and run commands. */
export interface Protocol {
  path: RegExp;
  /** Agents also ask for titles and summaries, and offer no tools then. */
  offersTools(request: any): boolean;
  /** Server-sent events. One that has a `type` is named after it. */
  stream(answer: Answer, request: any): (object | string)[];
  /** The answer to a request that did not ask for a stream. */
  whole?(answer: Answer, request: any, path: string): object | null;
  usageLimit(resetsInSeconds: number): Refusal;
}

export function newId(prefix: string): string {
  return `${prefix}${randomBytes(8).toString("hex")}`;
}

export function epochSecondsIn(seconds: number): number {
  return Math.floor(Date.now() / 1000) + seconds;
}
