// The server words things for a terminal. On the page, commands are no help, and times are the reader's own.
import { isContinuityError } from "@agent-continuity/core/errors";

const SENTENCE_END = /(?<=[.;]) /;
const COMMAND_ADVICE = /agent-continuity [a-z]|(?:^|[\s`(])--[a-z]|\(admin [a-z]/;
const UTC_TIME = /\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d(?:\.\d+)?)?Z/g;
const localTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function explain(error: Error): string {
  if (!isContinuityError(error)) return error.message;
  // The page's own words. Only a command starts a daemon again.
  if (error.code === "unreachable") return [error.message, error.hint].filter(Boolean).join(" ");
  const message = inLocalTime(error.message).replace(/^Session sess_[0-9a-f]+/, "This session");
  return `${message} ${forThePage(error.hint ?? "")}`.trim();
}

export function forThePage(advice: string): string {
  const kept = advice.split(SENTENCE_END).filter((sentence) => !COMMAND_ADVICE.test(sentence));
  return inLocalTime(kept.join(" ").replace(/;$/, "."));
}

function inLocalTime(text: string): string {
  return text.replace(UTC_TIME, (time) => (Number.isNaN(Date.parse(time)) ? time : localTime.format(new Date(time))));
}
