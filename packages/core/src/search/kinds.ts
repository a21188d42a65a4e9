// What an event is for is indexed as terms, so that the index itself can narrow a search to requests, say.
import { outcomeOf } from "../checkpoint/checks.ts";
import { CHOICE } from "../checkpoint/wording.ts";
import type { LogEvent } from "../events/event.ts";
import type { SearchKind } from "../wire/search.ts";
import { type Term, termOf } from "./terms.ts";

/** `talk` is what a person or an agent said, as against what went into or came out of a tool. */
export type Kind = SearchKind | "talk";

export function kindTerm(kind: Kind): Term {
  return termOf(`kind ${kind}`);
}

/** The kinds of one passage of an event. */
export function kindsOf(event: LogEvent, passage: string): Kind[] {
  const choice = (): Kind[] => (CHOICE.test(passage) ? ["decision"] : []);
  switch (event.type) {
    case "message.user":
      return ["talk", "request", ...choice()];
    case "message.assistant":
      return ["talk", ...choice()];
    case "plan.approved":
    case "branch.merged":
      return ["talk", "decision"];
    case "checkpoint.noted":
      return event.decisions.length > 0 ? ["talk", "decision"] : ["talk"];
    case "tool.called":
      return event.intent?.kind === "edit" ? ["edit"] : [];
    case "tool.returned":
      if (outcomeOf(event) === "failed" || event.no_outcome === "timed_out") return ["failure"];
      return event.edits ? ["edit"] : [];
    case "run.finished":
      return event.status === "failed" ? ["failure"] : [];
    case "artifact.added":
      return [];
    default:
      return ["talk"];
  }
}
