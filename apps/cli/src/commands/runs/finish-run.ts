import { type Command, defineCommand } from "../../command.ts";
import { choice, option, required } from "../../parameters.ts";
import { append, runParameters } from "./append.ts";

export const command: Command = defineCommand({
  summary: "Record how a run ended",
  details: "A finished run still accepts messages and a new status. The last status counts.",
  parameters: {
    ...runParameters,
    status: required(choice("S", "How it ended", ["completed", "partial", "failed"])),
    stopReason: choice("R", "Why it stopped early", ["usage_limit", "context_full", "interrupted", "error"]),
    detail: option("D", "More about why"),
  },
  examples: ["agent-continuity finish-run run_9c1e --status partial --stop-reason usage_limit"],
  run({ status, stopReason, detail, ...run }, context) {
    return append(run, [{ type: "run.finished", status, stop_reason: stopReason, detail }], context);
  },
});
