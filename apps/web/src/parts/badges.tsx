import type { LeaseView } from "@agent-continuity/core/wire/branches";
import type { SessionView } from "@agent-continuity/core/wire/sessions";
import type { ComponentChildren, VNode } from "preact";
import { agentTitle } from "./agent.tsx";
import { Icon } from "./icon.tsx";
import { isLimit, STOP_REASONS } from "./wording.ts";

export type Tone = "plain" | "accent" | "good" | "warning" | "bad";

export function Badge({ tone = "plain", children }: { tone?: Tone; children: ComponentChildren }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

/** Whatever about a session is out of the ordinary. */
export function SessionBadges({ session, user }: { session: SessionView; user: string }): VNode {
  const { status, stop_reason, handoff, visibility, moved_to } = session;
  return (
    <>
      {handoff && <Badge tone={handoff.to === user ? "accent" : "plain"}>{handoffWords(handoff, user)}</Badge>}
      {status === "active" && stop_reason && (
        <Badge tone={isLimit(stop_reason) ? "warning" : "plain"}>{STOP_REASONS[stop_reason]}</Badge>
      )}
      {status === "completed" && <Badge tone="good">Completed</Badge>}
      {status === "archived" && <Badge>Archived</Badge>}
      {visibility === "private" && <Badge>Private</Badge>}
      {moved_to && <Badge>Moved</Badge>}
    </>
  );
}

function handoffWords({ from, to, answer }: NonNullable<SessionView["handoff"]>, user: string): string {
  const nameOf = (name: string) => (name === user ? "you" : name);
  if (to === null) return "Handed off";
  if (answer === "declined") return `Declined by ${nameOf(from)}`;
  return `${answer ? "Accepted by" : "Handed to"} ${nameOf(to)}`;
}

export function Lease({ lease }: { lease: LeaseView }): VNode {
  const until = new Date(lease.expires_at).toLocaleString();
  return (
    <span class="lease" title={`${lease.user} holds the lease with ${agentTitle(lease.agent)}, until ${until}`}>
      <Icon name="lock" />
      <span>Held by {lease.user}</span>
    </span>
  );
}
