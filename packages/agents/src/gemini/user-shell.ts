// A `!` command is one `user` message, which words the command and its output for the model.
import type { RunFact } from "@agent-continuity/core/events/event";
import { withoutOutcome } from "../tools/result.ts";
import { MAX_WAITING_COMMANDS, userShellCall, userShellResult } from "../tools/user-shell.ts";
import { contentText } from "../transcript/content.ts";
import type { Reading } from "../transcript/format.ts";
import { asRow, asRows, type Row } from "../transcript/loose-json.ts";
import { type Recent, remember } from "../transcript/recent.ts";
import type { RowPointer } from "../transcript/row-source.ts";
import { isoTime } from "../transcript/time.ts";

const COMMAND =
  /^I ran the following shell command:\n```sh\n(.*?)\n```\n\nThis produced the following result:\n```\n(.*)\n```$/s;
/** The first line of the output of a command that did not pass. */
const ENDING = /^Command (?:exited with code (-?\d{1,10})|(was cancelled)|terminated by signal: \w+)\.(?:\n|$)/;

/** For the id of each command's message, the row that holds it. */
type ShellReading = Reading<{ userCommands: Recent<RowPointer> }>;

export function isUserCommand({ type, content }: Row): boolean {
  return type === "user" && COMMAND.test(contentText(content));
}

export function noteUserCommand(id: string, reading: ShellReading): void {
  remember(reading.state.userCommands, id, reading.pointer(), MAX_WAITING_COMMANDS);
  reading.omit();
}

export function recordUserCommands(reading: ShellReading): void {
  for (const [id, pointer] of reading.state.userCommands.splice(0)) {
    const row = reading.rowAt(pointer);
    const message = asRows(asRow(row.$set).messages).find((listed) => listed.id === id) ?? row;
    for (const fact of commandFacts(id, contentText(message.content))) {
      reading.add({ key: `${id}:shell:${fact.type}`, at: isoTime(message.timestamp), fact }, { novel: true });
    }
  }
}

function commandFacts(id: string, text: string): RunFact[] {
  const [, command, printed] = COMMAND.exec(text)?.map((part) => part.replace(/\\([\\`])/g, "$1")) ?? [];
  if (command === undefined || printed === undefined) return [];
  const [ending, code, cancelled] = ENDING.exec(printed) ?? [];
  const result =
    ending === undefined || code !== undefined
      ? userShellResult(id, printed.slice(ending?.length), Number(code ?? 0))
      : { ...userShellResult(id, printed, null), is_error: true };
  return [...userShellCall(id, command), withoutOutcome(result, cancelled ? "cancelled" : undefined)];
}
