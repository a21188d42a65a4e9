import type { Agent } from "./agent.ts";

/** A packet quotes other people and programs. An `@.env` among their words must not make an agent attach that file. */
export function withoutMentions({ fileMention }: Agent, prompt: string): string {
  return fileMention ? prompt.replaceAll(fileMention, "\\@") : prompt;
}
