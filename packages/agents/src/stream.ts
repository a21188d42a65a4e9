// The JSON that an agent prints as it works, one record a line.
import type { RunFact } from "@agent-continuity/core/events/event";
import type { Usage } from "./tools/usage.ts";
import type { Row } from "./transcript/loose-json.ts";

export type StreamStep =
  /** Of the `run.finished` facts in one stream, the last one counts. */
  | RunFact
  | { type: "conversation"; id: string }
  /** A piece of a reply that is still growing. Any fact but usage ends that reply, and so does `reply_ended`. */
  | { type: "delta"; text: string }
  | { type: "reply_ended" };

/** Reads one run's records in order. It returns null for a record that is not of its agent's stream. */
export type StreamReader = (record: Row) => StreamStep[] | null;

export interface AgentStream {
  /** The arguments of a headless run that reads its prompt on standard input and prints the stream. */
  args: readonly string[];
  /** Gives a new reader, for one run. */
  reader(): StreamReader;
}

export function reply(text: unknown): StreamStep[] {
  return typeof text === "string" && text.trim() !== "" ? [{ type: "message.assistant", text }] : [];
}

export function delta(text: unknown): StreamStep[] {
  return typeof text === "string" && text !== "" ? [{ type: "delta", text }] : [];
}

export function used(usage: Usage | undefined): StreamStep[] {
  return usage ? [usage] : [];
}

export function conversation(id: unknown): StreamStep[] {
  return typeof id === "string" && id !== "" ? [{ type: "conversation", id }] : [];
}
