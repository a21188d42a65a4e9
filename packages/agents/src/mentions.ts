import type { Agent } from "./agent.ts";

/**
 * A packet quotes other people and programs. An `@.env` among their words must not make an agent attach that file.
 * What follows the packet is the user's own, and stays as typed.
 */
export function withoutMentions({ fileMention }: Agent, prompt: string): string {
  const [quoted = "", own = ""] = /^(.*\n\[end of agent-continuity packet\]\n)(.*)$/s.exec(prompt)?.slice(1) ?? [
    prompt,
  ];
  return fileMention ? quoted.replaceAll(fileMention, "\\@") + own : prompt;
}
