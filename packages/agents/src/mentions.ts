import type { Agent } from "./agent.ts";

/**
 * A packet quotes other people and programs. An `@.env` among their words must not make an agent attach that file.
 * What follows the packet is the user's own, and stays as typed.
 */
export function withoutMentions({ fileMention }: Pick<Agent, "fileMention">, prompt: string): string {
  const [quoted = "", own = ""] = /^(.*\n\[end of agent-continuity packet\]\n)(.*)$/s.exec(prompt)?.slice(1) ?? [
    prompt,
  ];
  return fileMention ? quoted.replaceAll(fileMention, "\\@") + own : prompt;
}

/** For an agent that takes any `@` for the start of a file's name, unless it is escaped. */
export const ANY_MENTION: RegExp = /(?<!\\)@/g;
