import { commandOutcome } from "@agent-continuity/core/checkpoint/checks";
import { gistOfCommand } from "@agent-continuity/core/checkpoint/command-gist";
import { invocationsOf } from "@agent-continuity/core/checkpoint/commands";
import { readable } from "@agent-continuity/core/checkpoint/quote";
import type { LogEvent } from "@agent-continuity/core/events/event";
import { outcomeRemark } from "@agent-continuity/core/events/remarks";
import type { ToolIntent } from "@agent-continuity/core/events/run-bodies";
import type { Tone } from "../parts/badges.tsx";

/** What to say of a call that is not known to have passed. A command is judged as the checkpoint judges it. */
export function verdictOf(
  result: LogEvent<"tool.returned">,
  intent: ToolIntent | null,
): { text: string; tone: Tone } | undefined {
  const text = outcomeRemark(result);
  if (text && !result.no_outcome) return { text, tone: "bad" };
  if (text) return { text, tone: result.no_outcome === "background" ? "plain" : "warning" };
  if (intent?.kind !== "shell") return undefined;

  const invocations = invocationsOf(gistOfCommand(readable(intent.command), null));
  const outcome = commandOutcome(result, invocations, readable(result.output));
  if (outcome === "failed") return { text: "reports a failure", tone: "bad" };
  const isCheck = invocations.some(({ kind }) => kind === "check");
  return isCheck && outcome === "unknown" ? { text: "no exit code", tone: "plain" } : undefined;
}
