// A command's template or a skill's body is stored as if the person had typed it. Our plugin marks it.
import path from "node:path";
import type { RunFact } from "@agent-continuity/core/events/event";
import { OUR_NAME } from "../settings/commands.ts";
import { approved, said } from "../tools/words.ts";
import { contentText } from "../transcript/content.ts";
import { asRow, asText, type Row } from "../transcript/loose-json.ts";
import { commandGiving, type CustomCommand } from "./custom-commands.ts";

const SKILL_FOOTER = /\n\nBase directory for this skill: ([^\n]+)\nRelative paths in this skill [^\n]*/;
const REVIEW_TEMPLATE = /^You are a code reviewer\. Your job is to review code changes.*?\nInput: (.*?)\n---/s;
const INIT_TEMPLATE =
  /^(?:Please analyze this codebase and create an AGENTS\.md file containing|Create or update `AGENTS\.md` for this repository)/;
const INIT_ARGUMENTS = /\nUser-provided focus or constraints[^\n]*\n(.*?)\n## /s;
const PLAN_APPROVAL = /^The plan at .+(?= has been approved)/;

export function typedText(parts: Row[], commands: CustomCommand[]): string {
  const typed = parts.filter((part) => part.synthetic !== true && part.ignored !== true);
  const marked = typed.map((part) => asRow(asRow(part.metadata)[OUR_NAME])).find((mark) => asText(mark.command));
  if (marked) return commandLine(String(marked.command), asText(marked.words));
  const isMedia = (part: Row): boolean =>
    part.type === "file" && /^(?:image|application\/pdf)/.test(asText(part.mime) ?? "");
  const text = contentText(typed.filter((part) => part.type === "text" || isMedia(part)));
  return commandFor(text, commands) ?? unquoted(text);
}

/** What the person did in a message that has no text of theirs: ran a command in a subagent, or approved a plan. */
export function commandWords(parts: Row[], commands: CustomCommand[]): RunFact[] {
  return parts.flatMap((part): RunFact[] => {
    if (part.synthetic === true) return approved(PLAN_APPROVAL.exec(asText(part.text) ?? "")?.[0]);
    const command = part.type === "subtask" ? asText(part.command) : undefined;
    return said(
      undefined,
      command && (commandFor(asText(part.prompt) ?? "", commands) ?? `/${command.replace(/^\//, "")}`),
    );
  });
}

function commandFor(text: string, commands: CustomCommand[]): string | undefined {
  const custom = commandGiving(text, commands);
  if (custom) return commandLine(custom.name, custom.words);
  const skill = SKILL_FOOTER.exec(text);
  if (skill) return commandLine(path.win32.basename(skill[1] ?? ""), text.slice(skill.index + skill[0].length));
  const review = REVIEW_TEMPLATE.exec(text);
  if (review) return commandLine("review", review[1]);
  return INIT_TEMPLATE.test(text) ? commandLine("init", INIT_ARGUMENTS.exec(text)?.[1]) : undefined;
}

function commandLine(name: string, words = ""): string {
  return `/${name} ${unquoted(words.trim())}`.trim();
}

/** `opencode run` puts quotes around a prompt of several words, and escapes those inside it. */
function unquoted(text: string): string {
  const inside = /^"(.*)"\n?$/s.exec(text)?.[1];
  const wrapped = inside !== undefined && inside.includes(" ") && !/(?<!\\)"/.test(inside);
  return wrapped ? inside.replaceAll(String.raw`\"`, '"') : text;
}
