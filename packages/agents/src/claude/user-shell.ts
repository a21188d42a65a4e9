// A `!` command is two `user` rows: its line, and then its output, with no exit code.
import { MAX_WAITING_COMMANDS, userShellCall, userShellResult } from "../tools/user-shell.ts";
import { contentText, taggedText } from "../transcript/content.ts";
import type { Reading } from "../transcript/format.ts";
import { asRow, asText, type Row } from "../transcript/loose-json.ts";
import type { RowPointer } from "../transcript/row-source.ts";
import { isoTime } from "../transcript/time.ts";

export interface UserCommand {
  key: string;
  input: RowPointer;
  output?: RowPointer;
}

type ShellReading = Reading<{ userCommands: UserCommand[] }>;

export function noteUserCommand(row: Row, key: string, reading: ShellReading): void {
  const { userCommands } = reading.state;
  const part = /^<bash-(input|stdout|stderr)>/.exec(textOf(row))?.[1];
  const last = userCommands.at(-1);
  if (part === "input") userCommands.push({ key: `${key}:shell`, input: reading.pointer() });
  else if (part && last) last.output ??= reading.pointer();
  if (userCommands.length > MAX_WAITING_COMMANDS) userCommands.shift();
}

export function recordUserCommands(reading: ShellReading): void {
  for (const { key, input, output } of reading.state.userCommands.splice(0)) {
    const row = reading.rowAt(input);
    const command = taggedText(textOf(row), "bash-input");
    if (command === undefined || !output) continue;
    const printed = textOf(reading.rowAt(output));
    const streams = ["bash-stdout", "bash-stderr"].map((tag) => taggedText(printed, tag)).filter(Boolean);
    const id = asText(row.uuid) ?? key;
    for (const fact of [...userShellCall(id, command), userShellResult(id, streams.join("\n"), null)]) {
      reading.add({ key: `${key}:${fact.type}`, at: isoTime(row.timestamp), fact }, { novel: true });
    }
  }
}

function textOf(row: Row): string {
  return contentText(asRow(row.message).content);
}
