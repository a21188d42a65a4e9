import { type StreamStep, used } from "../stream.ts";
import { anthropicUsage } from "../tools/usage.ts";
import { asInteger, asRow, type Row } from "../transcript/loose-json.ts";

/**
 * Gives each reply's usage once, although the stream repeats it with every block. Without partial messages, a reply's
 * output is as it stood when the reply began. The turn's last reply then takes the rest, so that the sum is true.
 */
export class StreamUsage {
  #reply: { id: unknown; model: unknown; usage: Row } | undefined;
  #reportedOutput = 0;

  /** A message of another reply ends the one before. */
  see({ id, model, usage }: Row): StreamStep[] {
    if (this.#reply && this.#reply.id === id) return [];
    const ended = this.#report();
    this.#reply = { id, model, usage: asRow(usage) };
    return ended;
  }

  /** With partial messages, the final figures follow a reply. */
  correct(usage: unknown): void {
    if (this.#reply) this.#reply.usage = { ...this.#reply.usage, ...asRow(usage) };
  }

  endTurn(total: Row): StreamStep[] {
    const rest = (asInteger(total.output_tokens) ?? 0) - this.#reportedOutput;
    if (rest > 0) this.correct({ output_tokens: rest });
    const steps = this.#reply ? this.#report() : used(anthropicUsage(total, undefined));
    this.#reportedOutput = 0;
    return steps;
  }

  #report(): StreamStep[] {
    const usage = this.#reply && anthropicUsage(this.#reply.usage, this.#reply.model);
    this.#reply = undefined;
    this.#reportedOutput += usage?.output_tokens ?? 0;
    return used(usage);
  }
}
