import { said, type Words } from "../tools/words.ts";
import { contentBlocks, contentText, endsInMarkup, taggedText, withoutElements } from "../transcript/content.ts";
import { asRow, asText, type Row } from "../transcript/loose-json.ts";

const INJECTED_TAG = /^(?:ide_\w+|system-reminder|user-prompt-submit-hook|session-start-hook)$/;
const HARNESS_TEXT =
  /^\s*(?:<(?:local-command-\w+|bash-(?:input|stdout|stderr)|task-notification|teammate-message|user-memory-input|tick)[ >]|Caveat: The messages below were generated|(?:Stop|SubagentStop) hook feedback:|Unknown (?:slash command|skill): )/;
/** Another agent's message comes in a tag, after one line that announces it. */
const AGENTS_MESSAGE =
  /^\s*(?:(?:Another Claude session|A peer session|The coordinator) sent a message(?: while you were working)?:|(?:[^\n]{1,200}\n+)?<(?:teammate-message teammate_id|cross-session-message from)=")/;
const INJECTED_PROMPT =
  /^\s*(?:<(?:cross-session-message|agent-message|fork-boilerplate|scheduled-task)[ >]|<channel source="|Base directory for this skill: |Tool loaded\.$)/;
const INTERRUPTION = /^\[Request interrupted by user[^\]]*\]\s*$/;
const GOAL = /^\/goal (?!(?:clear|stop|off|reset|none|cancel|pause|resume)$)/;
/** Built-in commands whose arguments are settings, and no request to the model. */
const SETTING_COMMAND =
  /^(?:add-dir|agents|clear|color|compact|config|effort|export|fast|login|mcp|memory|model|output-style|permissions|plugins?|rename|resume|theme)$/;

export function isInterruption(content: unknown): boolean {
  return contentBlocks(content).some((text) => INTERRUPTION.test(text));
}

/** What a `user` row or a queued command asks of the model; empty when the harness wrote all of it. */
export function promptText(row: Row, content: unknown): string {
  const origin = asRow(row.origin).kind ?? "human";
  if (row.isMeta === true || origin !== "human") return "";
  const blocks = contentBlocks(content).map((text) =>
    quotesMarkup(row, text) && !text.startsWith("<") ? text : withoutElements(text, (tag) => INJECTED_TAG.test(tag)),
  );
  const typed = blocks.filter((text) => text !== "" && !HARNESS_TEXT.test(text) && !isInterruption(text)).join("\n");
  const text = /^\s*<command-(?:name|message)>/.test(typed) ? slashCommand(typed.trimStart()) : typed;
  return /\S/.test(text) ? text : "";
}

/** Recent versions say which rows were typed, and in those what looks like the harness's text may be a quotation. */
function quotesMarkup(row: Row, text: string): boolean {
  return row.promptSource === "typed" && asRow(row.origin).kind === "human" && !row.isMeta && !endsInMarkup(text);
}

/** The person's words in a prompt. Another agent's message or a skill's body has none. */
export function wordsInPrompt(text: string, occasion?: Words["occasion"]): Words[] {
  if (text === "" || AGENTS_MESSAGE.test(text) || INJECTED_PROMPT.test(text)) return [];
  return [{ type: "message.user", text, occasion: GOAL.test(text) ? "goal" : occasion }];
}

/** Words that come with the harness's own: a plan approved with "clear context", a note for its memory, a quotation. */
export function wrappedWords(row: Row, content: unknown): Words[] {
  const text = contentText(content);
  if (text.startsWith("<user-memory-input>")) return said(undefined, taggedText(text, "user-memory-input"));
  if (HARNESS_TEXT.test(text) && quotesMarkup(row, text)) return said(undefined, text);
  const plan = asText(row.planContent);
  if (plan === undefined) return [];
  const order = /^Implement the following plan:\s*/.exec(text)?.[0] ?? "";
  const feedback = /\nUser feedback on this plan: (.*)/s.exec(text)?.[1];
  return [...said("plan", order + plan), ...said("approval", feedback)];
}

/** A skill or a prompt starts with its message, and a command that Claude Code runs by itself with its name. */
function slashCommand(text: string): string {
  const name = (taggedText(text, "command-name") ?? "").trim().replace(/^\//, "");
  const words = (taggedText(text, "command-args") ?? "").trim();
  const isRequest = text.startsWith("<command-message>") || words !== "";
  return name !== "" && isRequest && !SETTING_COMMAND.test(name) ? `/${name} ${words}`.trim() : "";
}
