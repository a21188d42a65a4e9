// A `!` command reaches the model as a user's message that holds its line and its result.
import { withoutOutcome } from "../tools/result.ts";
import { MAX_WAITING_COMMANDS, userShellCall, userShellResult } from "../tools/user-shell.ts";
import { contentText, taggedText } from "../transcript/content.ts";
import type { Reading } from "../transcript/format.ts";
import { asRow } from "../transcript/loose-json.ts";
import type { RowPointer } from "../transcript/row-source.ts";
import { isoTime } from "../transcript/time.ts";
import { type Keys, nextKeyApart } from "./keys.ts";
import { cutShort } from "./output.ts";

const RESULT = /<result>\nExit code: (-?\d{1,10})\nDuration: [^\n]*\nOutput:\n(.*)\n<\/result>/s;

type ShellReading = Reading<{ keys: Keys; userCommands: RowPointer[] }>;

export function noteUserCommand(text: string, reading: ShellReading): void {
  const { state } = reading;
  if (!text.startsWith("<user_shell_command>")) return;
  state.userCommands = [...state.userCommands.slice(1 - MAX_WAITING_COMMANDS), reading.pointer()];
}

export function recordUserCommands(reading: ShellReading): void {
  const { keys, userCommands } = reading.state;
  for (const pointer of userCommands.splice(0)) {
    const row = reading.rowAt(pointer);
    const text = contentText(asRow(row.payload).content);
    const command = taggedText(text, "command")?.trim();
    const [, code, output = ""] = RESULT.exec(text) ?? [];
    if (!command || code === undefined) continue;
    const key = nextKeyApart(keys, "shell");
    const result = withoutOutcome(userShellResult(key, output, Number(code)), cutShort(Number(code), output));
    for (const fact of [...userShellCall(key, command), result]) {
      reading.add({ key: `${key}:${fact.type}`, at: isoTime(row.timestamp), fact }, { novel: true });
    }
  }
}
