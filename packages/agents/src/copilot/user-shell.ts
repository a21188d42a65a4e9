// A `!` command is two events: `tool.user_requested`, and then its completion.
import { MAX_WAITING_COMMANDS, userShellCall, userShellResult } from "../tools/user-shell.ts";
import type { Reading } from "../transcript/format.ts";
import { asRow, asText, type Row } from "../transcript/loose-json.ts";
import { recall, type Recent, remember } from "../transcript/recent.ts";
import type { RowPointer } from "../transcript/row-source.ts";
import { isoTime } from "../transcript/time.ts";
import { exitCodeOf, resultText } from "./result.ts";

export type UserCommands = Recent<{ request: RowPointer; completion?: RowPointer }>;

type ShellReading = Reading<{ userCommands: UserCommands }>;

/** Says whether the event was part of such a command. */
export function noteUserCommand(event: Row, reading: ShellReading): boolean {
  const { userCommands } = reading.state;
  const { toolCallId, isUserRequested } = asRow(event.data);
  const id = asText(toolCallId) ?? "";
  if (event.type === "tool.user_requested") {
    remember(userCommands, id, { request: reading.pointer() }, MAX_WAITING_COMMANDS);
    return true;
  }
  if (event.type !== "tool.execution_complete" || isUserRequested !== true) return false;
  const command = recall(userCommands, id);
  if (command) command.completion = reading.pointer();
  return true;
}

export function recordUserCommands(reading: ShellReading): void {
  const { userCommands } = reading.state;
  for (const [id, { request, completion }] of userCommands) {
    if (!completion) continue;
    const { data, timestamp } = reading.rowAt(request);
    const command = asText(asRow(asRow(data).arguments).command);
    if (command === undefined) continue;
    const ended = asRow(reading.rowAt(completion).data);
    for (const fact of [...userShellCall(id, command), userShellResult(id, resultText(ended), exitCodeOf(ended))]) {
      reading.add({ key: `${id}:${fact.type}`, at: isoTime(timestamp), fact });
    }
  }
  reading.state.userCommands = userCommands.filter(([, { completion }]) => !completion);
}
