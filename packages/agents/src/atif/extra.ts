import type { RunFact } from "@agent-continuity/core/events/event";
import { runBodies, toolIntent, type ToolIntent } from "@agent-continuity/core/events/run-bodies";
import { delegateIntent, pathIntent, planStatus, searchIntent, shellIntent } from "../tools/call.ts";
import { contentText } from "../transcript/content.ts";
import { asId, asInteger, asRow, asRows, asText, type Row } from "../transcript/loose-json.ts";
import { isoTime } from "../transcript/time.ts";

const RUN_STATUSES = ["completed", "partial", "failed"] as const;
const STOP_REASONS = ["usage_limit", "context_full", "interrupted", "error"] as const;

/** An event as our export wrote it. The file may have been edited since, so each field is read anew. */
export function restoredFact(value: unknown): RunFact[] {
  const event = asRow(value);
  const { type } = event;
  const call_id = asId(event.call_id);
  switch (type) {
    case "tool.called":
      return [
        {
          type,
          call_id,
          name: asText(event.name) ?? "unknown",
          input: event.input ?? {},
          intent: intent(asRow(event.intent)),
        },
      ];
    case "tool.returned": {
      const is_error = typeof event.is_error === "boolean" ? event.is_error : undefined;
      const { no_outcome, edits } = runBodies[type].shape;
      return [
        {
          type,
          call_id,
          output: contentText(event.output),
          exit_code: asInteger(event.exit_code) ?? null,
          is_error,
          no_outcome: no_outcome.safeParse(event.no_outcome).data,
          edits: edits.safeParse(event.edits).data,
        },
      ];
    }
    case "plan.updated": {
      const items = asRows(event.items).map(({ id, text, status }) => ({
        id: asId(id),
        text: asText(text),
        status: planStatus(status),
      }));
      return [{ type, mode: event.mode === "merge" ? "merge" : "replace", items }];
    }
    case "plan.approved":
      return [{ type, text: contentText(event.text) }];
    case "context.compacted":
      return [{ type, summary: contentText(event.summary) }];
    case "run.finished": {
      const status = RUN_STATUSES.find((known) => known === event.status) ?? "completed";
      const stop_reason = STOP_REASONS.find((known) => known === event.stop_reason);
      return [
        {
          type,
          status,
          stop_reason,
          detail: asText(event.detail)?.slice(0, 2000),
          resets_at: isoTime(event.resets_at),
        },
      ];
    }
    default:
      return [];
  }
}

export function restoredMessage(type: "message.user" | "message.assistant", text: string, ours: Row): RunFact {
  const message = { text, status: ours.status === "partial" ? ("partial" as const) : undefined };
  if (type === "message.assistant") return { type, ...message };
  const occasion = runBodies[type].shape.occasion.safeParse(ours.occasion).data;
  return { type, ...message, occasion, question: asText(ours.question) };
}

function intent(given: Row): ToolIntent | undefined {
  const { kind, command, paths, query, task, edits } = given;
  if (edits !== undefined) return toolIntent.safeParse(given).data;
  if (kind === "shell") return shellIntent(command);
  if (kind === "read" || kind === "edit") return pathIntent(kind, paths);
  if (kind === "search") return searchIntent(query);
  if (kind === "delegate") return delegateIntent(task);
  return kind === "plan" ? { kind } : undefined;
}
