import type { LogEvent } from "@agent-continuity/core/events/event";
import { intentOf } from "@agent-continuity/core/events/intent";
import { editText } from "@agent-continuity/core/events/patch";
import {
  occasionRemark,
  outcomeRemark,
  placeRemark,
  usageRemark,
  addedUsage,
} from "@agent-continuity/core/events/remarks";
import type { FileEdit } from "@agent-continuity/core/events/run-bodies";
import type { SessionView } from "@agent-continuity/core/wire/sessions";
import { describeEvent } from "./describe.ts";

/** A branch for people to read, a block at a time. Stored text is quoted or fenced, so it cannot pass for a heading of ours. */
export async function* markdownBlocks(session: SessionView, events: AsyncIterable<LogEvent>): AsyncGenerator<string> {
  yield `# ${inline(session.title)}\n`;
  yield `Session \`${session.session_id}\` of ${inline(session.project)}, ${session.status}, owned by ${inline(session.owner)}.`;
  let usage: LogEvent<"usage.reported"> | undefined;
  for await (const event of events) {
    if (event.type === "usage.reported") usage = addedUsage(usage, event);
    const block = blockOf(event);
    if (block !== undefined) yield `\n${block}`;
  }
  if (usage) yield `\nUsed in all: ${usageRemark(usage)}.`;
}

function blockOf(event: LogEvent): string | undefined {
  switch (event.type) {
    case "run.started":
      return `## ${inline(event.agent)}${event.model ? ` (${inline(event.model)})` : ""}, run by ${inline(event.author)}`;
    case "message.user":
    case "message.assistant": {
      const speaker = event.type === "message.user" ? "User" : "Assistant";
      const words = event.type === "message.user" ? event : undefined;
      const remarks = [words && occasionRemark(words), event.status === "partial" && "partial", placeRemark(event)];
      const aside = remarks.filter(Boolean).join(", ");
      const question = words?.question ? `To: ${inline(words.question)}\n\n` : "";
      return `### ${speaker}, ${event.at}${aside && ` (${aside})`}\n\n${question}${quoted(event.text)}`;
    }
    case "tool.called":
      return `**Tool: ${inline(event.name)}**\n\n${inputOf(event)}`;
    case "tool.returned":
      return [`**Result${outcomeOf(event)}**`, fenced(event.output, "text"), ...diffOf(event.edits)].join("\n\n");
    default: {
      const description = describeEvent(event);
      return description && quoted(description);
    }
  }
}

function inputOf(call: LogEvent<"tool.called">): string {
  const { input, intent } = call;
  if (intent?.kind === "shell") return fenced(intent.command, "sh");
  const edit = intentOf(call);
  const [diff] = edit?.kind === "edit" ? diffOf(edit.edits) : [];
  return (
    diff ?? (typeof input === "string" ? fenced(input, "text") : fenced(JSON.stringify(input ?? {}, null, 2), "json"))
  );
}

function diffOf(edits: FileEdit[] = []): string[] {
  return edits.length > 0 ? [fenced(edits.map(editText).join("\n"), "diff")] : [];
}

function outcomeOf(result: LogEvent<"tool.returned">): string {
  const outcome =
    result.exit_code === null || result.no_outcome ? outcomeRemark(result) : `exit code ${result.exit_code}`;
  return outcome === undefined ? "" : `: ${outcome}`;
}

function inline(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[\\`*[\]<]/g, String.raw`\$&`);
}

/** A message keeps its own Markdown, but HTML outside its code is shown and not run. */
function quoted(text: string): string {
  let fence: string | undefined;
  const lines = text.split(/\r\n?|\n/).map((line) => {
    if (fence !== undefined) {
      if (line.trimStart().startsWith(fence)) fence = undefined;
      return line;
    }
    fence = /^(?:`{3,}(?=[^`]*$)|~{3,})/.exec(line)?.[0];
    return line.replace(/\\.|`+[^`]*`*|<(?=[a-z/!?])/gi, (match) =>
      isCodeOrEscape(match) ? match : match.replaceAll("<", "&lt;"),
    );
  });
  return lines.map((line) => (line === "" ? ">" : `> ${line}`)).join("\n");
}

function isCodeOrEscape(text: string): boolean {
  return text.startsWith("\\") || /^(`+)[^`]+\1$/.test(text);
}

function fenced(text: string, language: string): string {
  let longest = 2;
  for (const [ticks] of text.matchAll(/`+/g)) longest = Math.max(longest, ticks.length);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text.replace(/\n$/, "")}\n${fence}`;
}
