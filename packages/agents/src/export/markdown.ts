import type { LogEvent } from "@agent-continuity/core/events/event";
import type { SessionView } from "@agent-continuity/core/wire/sessions";
import { describeEvent } from "./describe.ts";

/** A branch for people to read, a block at a time. Stored text is quoted or fenced, so it cannot pass for a heading of ours. */
export async function* markdownBlocks(session: SessionView, events: AsyncIterable<LogEvent>): AsyncGenerator<string> {
  yield `# ${inline(session.title)}\n`;
  yield `Session \`${session.session_id}\` of ${inline(session.project)}, ${session.status}, owned by ${inline(session.owner)}.`;
  for await (const event of events) {
    const block = blockOf(event);
    if (block !== undefined) yield `\n${block}`;
  }
}

function blockOf(event: LogEvent): string | undefined {
  switch (event.type) {
    case "run.started":
      return `## ${inline(event.agent)}${event.model ? ` (${inline(event.model)})` : ""}, run by ${inline(event.author)}`;
    case "message.user":
    case "message.assistant": {
      const speaker = event.type === "message.user" ? "User" : "Assistant";
      return `### ${speaker}, ${event.at}${event.status === "partial" ? " (partial)" : ""}\n\n${quoted(event.text)}`;
    }
    case "tool.called":
      return `**Tool: ${inline(event.name)}**\n\n${inputOf(event)}`;
    case "tool.returned":
      return `**Result${outcomeOf(event)}**\n\n${fenced(event.output, "text")}`;
    default: {
      const description = describeEvent(event);
      return description && quoted(description);
    }
  }
}

function inputOf({ input, intent }: LogEvent<"tool.called">): string {
  if (intent?.kind === "shell") return fenced(intent.command, "sh");
  return typeof input === "string" ? fenced(input, "text") : fenced(JSON.stringify(input ?? {}, null, 2), "json");
}

function outcomeOf({ exit_code, is_error }: LogEvent<"tool.returned">): string {
  if (exit_code !== null) return `: exit code ${exit_code}`;
  return is_error ? ": failed" : "";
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
