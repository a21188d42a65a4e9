// Who may answer a handoff that is waiting.
import type { Body } from "../events/event.ts";
import type { Role } from "../events/fields.ts";
import type { SessionView } from "../wire/sessions.ts";

export type HandoffAnswer = Body<"handoff.answered">["answer"];

export function answersOpenTo(
  { user, role }: { user: string; role: Role },
  { handoff, owner }: Pick<SessionView, "handoff" | "owner">,
): HandoffAnswer[] {
  if (!handoff || role === "reader") return [];
  const { from, to, answer } = handoff;
  const isAsked = user !== from && answer !== "declined";
  const isOpen: Record<HandoffAnswer, boolean> = {
    accepted: isAsked && (to ?? user) === user && answer !== "accepted",
    declined: isAsked && to === user,
    dismissed: role === "admin" || [from, to, owner].includes(user),
  };
  return (["accepted", "declined", "dismissed"] as const).filter((each) => isOpen[each]);
}
