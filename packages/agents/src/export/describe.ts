import { noteLines } from "@agent-continuity/core/events/note-lines";
import type { LogEvent } from "@agent-continuity/core/events/event";
import type { PlanItem } from "@agent-continuity/core/events/run-bodies";

/** An event that is neither a message nor a tool's, in words. Undefined for bookkeeping, such as a lease or a turn's ordinary end. */
export function describeEvent(event: LogEvent): string | undefined {
  switch (event.type) {
    case "plan.updated":
      return lines(event.mode === "merge" ? "Plan changed:" : "Plan:", ...event.items.map(planLine));
    case "plan.approved":
      return lines("The user approved this plan:", event.text);
    case "context.compacted":
      return lines("The agent shortened its context.", event.summary);
    case "run.finished": {
      if (event.status === "completed") return undefined;
      const reason = event.stop_reason ? ` (${event.stop_reason.replace("_", " ")})` : "";
      return lines(`The run ended: ${event.status}${reason}.`, event.detail);
    }
    case "checkpoint.noted":
      return lines(`Checkpoint by ${event.author}.`, ...noteLines(event));
    case "branch.merged":
      return lines(`${event.author} merged the branch ${event.from_branch_id}.`, event.note);
    case "handoff.offered":
      return lines(`Handed off by ${event.author}${event.to ? ` to ${event.to}` : ""}.`, event.note);
    case "handoff.answered":
      return lines(`The handoff was ${event.answer} by ${event.author}.`, event.note);
    case "artifact.added":
      return `Artifact (${event.kind}): ${event.path}`;
    case "branch.created":
      return `Branch ${event.name} starts here (${event.reason}).`;
    default:
      return undefined;
  }
}

function planLine({ id, text, status = "pending" }: PlanItem): string {
  const remark = status === "in_progress" || status === "cancelled" ? ` (${status.replace("_", " ")})` : "";
  return `- [${status === "completed" ? "x" : " "}] ${text ?? `Item ${id}`}${remark}`;
}

function lines(...texts: (string | undefined)[]): string {
  return texts.filter(Boolean).join("\n");
}
