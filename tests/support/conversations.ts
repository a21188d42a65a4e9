// A test in an agent's part: it writes a transcript where and as that agent does, and fires its hooks.
import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import { captureStatus } from "@agent-continuity/capture/live/catch-up/status";
import { claimant } from "@agent-continuity/capture/live/hook/claim";
import { inboxOf } from "@agent-continuity/capture/live/hook/inbox";
import { findRepository } from "@agent-continuity/workspace/repository";
import { eventually } from "./eventually.ts";
import type { Product } from "./product.ts";

abstract class Conversation {
  readonly id = randomUUID();
  abstract readonly agent: string;
  abstract readonly file: string;
  readonly product: Product;
  readonly cwd: string;

  constructor(product: Product, cwd: string) {
    this.product = product;
    this.cwd = cwd;
  }

  /** Gives the context that the hook added, if any. It waits long, so that a loaded machine loses none. */
  async hook(event: string, fields: object = {}, env: Record<string, string> = {}): Promise<string | undefined> {
    const payload = { session_id: this.id, transcript_path: this.file, cwd: this.cwd, hook_event_name: event };
    const input = JSON.stringify({ ...payload, ...fields });
    const options = { cwd: this.cwd, input, env: { AGENT_CONTINUITY_HOOK_WAIT_MS: "120000", ...env } };
    const reply = await this.product.text(["hook", this.agent], options);
    return reply === "" ? undefined : JSON.parse(reply).hookSpecificOutput?.additionalContext;
  }

  protected append(row: object) {
    appendFileSync(this.file, `${JSON.stringify({ timestamp: new Date().toISOString(), ...row })}\n`);
    return this;
  }
}

export class ClaudeConversation extends Conversation {
  readonly agent = "claude";
  readonly file = this.product.write(`.claude/projects/${this.cwd.replace(/[^a-z0-9]/gi, "-")}/${this.id}.jsonl`, "");
  #parentUuid: string | null = null;

  user(text: string) {
    return this.#row("user", text, { promptSource: "typed" });
  }

  assistant(text: string) {
    return this.#row("assistant", [{ type: "text", text }]);
  }

  shell(command: string, output: string) {
    return this.tool("Bash", { command }, output);
  }

  tool(name: string, input: object, output: string, usage?: object) {
    const id = randomUUID();
    const content = [{ type: "tool_use", id, name, input }];
    this.#row("assistant", content, usage && { message: { id, role: "assistant", content, usage } });
    return this.#row("user", [{ type: "tool_result", tool_use_id: id, content: output }]);
  }

  usageLimit(resetsAtMs?: number) {
    const content = [{ type: "text", text: "API Error: Request rejected (429) · Usage limit reached." }];
    const error = { isApiErrorMessage: true, error: "rate_limit", apiErrorStatus: 429 };
    return this.#row("assistant", content, { ...error, quotaLimits: { resetsAt: resetsAtMs && resetsAtMs / 1000 } });
  }

  #row(type: string, content: unknown, fields: object = {}) {
    const [parentUuid, uuid] = [this.#parentUuid, randomUUID()];
    this.#parentUuid = uuid;
    const message = { role: type, content };
    return this.append({
      type,
      uuid,
      parentUuid,
      isSidechain: false,
      sessionId: this.id,
      cwd: this.cwd,
      message,
      ...fields,
    });
  }
}

export class CodexConversation extends Conversation {
  readonly agent = "codex";
  readonly file = this.product.write(`.codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-${this.id}.jsonl`, "");
  #ordinal = 0;

  user(text: string) {
    if (this.#ordinal === 0) this.#row("session_meta", { id: this.id, cwd: this.cwd, history_mode: "paginated" });
    return this.#item({ type: "UserMessage", content: [{ type: "text", text }] });
  }

  assistant(text: string) {
    return this.#item({ type: "AgentMessage", content: [{ type: "Text", text }] });
  }

  usageLimit() {
    const error = { message: "You've hit your usage limit.", codex_error_info: "usage_limit_exceeded" };
    return this.#row("event_msg", { type: "task_complete", turn_id: randomUUID(), error });
  }

  #item(item: object) {
    return this.#row("event_msg", { type: "item_completed", thread_id: this.id, item: { id: randomUUID(), ...item } });
  }

  #row(type: string, payload: object) {
    return this.append({ ordinal: this.#ordinal++, type, payload });
  }
}

export class GeminiConversation extends Conversation {
  readonly agent = "gemini";
  readonly file = this.product.write(
    `.gemini/tmp/${this.id}/chats/session-2026-01-01T00-00-${this.id.slice(0, 8)}.jsonl`,
    "",
  );

  constructor(product: Product, cwd: string) {
    super(product, cwd);
    product.write(`.gemini/tmp/${this.id}/.project_root`, cwd);
    const startTime = new Date().toISOString();
    this.append({ sessionId: this.id, projectHash: "0".repeat(64), startTime, lastUpdated: startTime, kind: "main" });
  }

  user(text: string) {
    return this.append({ id: randomUUID(), type: "user", content: [{ text }] });
  }

  assistant(content: string) {
    return this.append({ id: randomUUID(), type: "gemini", content });
  }

  /** It shows only in the telemetry. */
  usageLimit(telemetryFile: string) {
    const event = { "event.name": "gemini_cli.api_error", "event.timestamp": new Date(Date.now() - 60_000) };
    const attributes = { ...event, status_code: 429, error: "You have exhausted your daily quota." };
    appendFileSync(telemetryFile, `${JSON.stringify({ attributes }, null, 2)}\n`);
  }
}

/** Waits until every hook's note has been dealt with. */
export function caughtUp(product: Product) {
  return eventually(() => expect(captureStatus(product.home)).toMatchObject({ pending_notes: 0 }));
}

/** The id of the catch-up process, while there is one. */
export function catchUpProcess(product: Product) {
  return claimant(inboxOf({ home: product.home }, product.env));
}

/** The sessions of the repository at `cwd`, the latest first. */
export async function sessionsAt(product: Product, cwd: string): Promise<any[]> {
  return (await product.json(["list", "--project", findRepository(cwd)!.project])).sessions;
}

export async function messagesOf(product: Product, sessionId: string): Promise<string[]> {
  const events = await product.log(sessionId);
  return events.filter(({ type }) => type.startsWith("message.")).map(({ text }) => text);
}
