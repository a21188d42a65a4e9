import { contentBlocks, taggedText, withoutElements } from "../transcript/content.ts";
import { asRow, type Row } from "../transcript/loose-json.ts";

const INJECTED_TAG = /^(?:ide_\w+|system-reminder|user-prompt-submit-hook|session-start-hook)$/;
const HARNESS_TEXT =
  /^\s*(?:<(?:local-command-\w+|bash-(?:input|stdout|stderr)|task-notification|teammate-message|user-memory-input|tick)[ >]|Caveat: The messages below were generated|(?:Stop|SubagentStop) hook feedback:|Unknown (?:slash command|skill): )/;
/** Built-in commands whose arguments are settings, and no request to the model. */
const SETTING_COMMAND =
  /^(?:add-dir|agents|clear|color|compact|config|effort|export|fast|login|mcp|memory|model|output-style|permissions|plugins?|rename|resume|theme)$/;

export function isInterruption(content: unknown): boolean {
  return contentBlocks(content).some((text) => text.startsWith("[Request interrupted by user"));
}

/** What a person asked for in a `user` row or a queued command; empty when the harness wrote all of it. */
export function typedText(row: Row, content: unknown): string {
  const origin = asRow(row.origin).kind ?? "human";
  if (row.isMeta === true || origin !== "human") return "";
  const blocks = contentBlocks(content).map((text) => withoutElements(text, (tag) => INJECTED_TAG.test(tag)));
  const typed = blocks.filter((text) => text !== "" && !HARNESS_TEXT.test(text) && !isInterruption(text)).join("\n");
  return /^\s*<command-(?:name|message)>/.test(typed) ? slashCommand(typed.trimStart()) : typed;
}

/** A skill or a prompt starts with its message, and a command that Claude Code runs by itself with its name. */
function slashCommand(text: string): string {
  const name = (taggedText(text, "command-name") ?? "").trim().replace(/^\//, "");
  const words = (taggedText(text, "command-args") ?? "").trim();
  const isRequest = text.startsWith("<command-message>") || words !== "";
  return name !== "" && isRequest && !SETTING_COMMAND.test(name) ? `/${name} ${words}`.trim() : "";
}
