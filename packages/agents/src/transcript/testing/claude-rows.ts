import { randomUUID } from "node:crypto";
import { jsonLines } from "./files.ts";

/** Builds a Claude Code transcript, each row a child of the one before it. */
export class ClaudeRows {
  rows: any[] = [];
  id = randomUUID();
  leaf: string | null = null;

  add(type: string, fields: object): this {
    const uuid = randomUUID();
    const timestamp = new Date(Date.UTC(2026, 0, 1, 0, 0, this.rows.length)).toISOString();
    this.rows.push({ type, uuid, parentUuid: this.leaf, sessionId: this.id, cwd: "/work/shop", timestamp, ...fields });
    this.leaf = uuid;
    return this;
  }

  user(content: unknown, fields = {}): this {
    return this.add("user", { message: { role: "user", content }, promptSource: "typed", ...fields });
  }

  reply(text: string, fields = {}): this {
    const message = { role: "assistant", content: [{ type: "text", text }], stop_reason: "end_turn" };
    return this.add("assistant", { message, ...fields });
  }

  tool(name: string, input: object, output: unknown, is_error = false, fields = {}): this {
    const id = `toolu_${this.rows.length}`;
    this.add("assistant", { message: { role: "assistant", content: [{ type: "tool_use", id, name, input }] } });
    return this.user([{ type: "tool_result", tool_use_id: id, content: output, is_error }], fields);
  }

  /** A row of the queue, which is no part of the tree. */
  queue(operation: string, content?: string, fields = {}): this {
    const timestamp = new Date(Date.UTC(2026, 0, 1, 0, 0, this.rows.length)).toISOString();
    this.rows.push({ type: "queue-operation", operation, content, timestamp, sessionId: this.id, ...fields });
    return this;
  }

  limit(): this {
    const message = { model: "<synthetic>", content: [{ type: "text", text: "Usage limit reached" }] };
    return this.add("assistant", { message, isApiErrorMessage: true, error: "rate_limit" });
  }

  /** The next row takes the place of the prompt that has this text. */
  rewindTo(prompt: string): this {
    this.leaf = this.rows.find((row) => row.message?.content === prompt).parentUuid;
    return this;
  }

  fork(): ClaudeRows {
    const fork = new ClaudeRows();
    fork.rows = this.rows.map((row) => ({ ...row, sessionId: fork.id }));
    fork.leaf = this.leaf;
    return fork;
  }

  get text(): string {
    return jsonLines(this.rows);
  }
}
