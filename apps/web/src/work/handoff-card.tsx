import { answersOpenTo, type HandoffAnswer } from "@agent-continuity/core/session/handoff";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { call } from "../api/call.ts";
import { useAction } from "../api/use-action.ts";
import { useQuery } from "../api/use-query.ts";
import { ItemBody } from "../checkpoint/item-body.tsx";
import { itemsOf } from "../checkpoint/sections.ts";
import { Words } from "../checkpoint/words.tsx";
import { ActionButton } from "../parts/action-button.tsx";
import { Dialog, typedIn } from "../parts/dialog.tsx";
import { Problem } from "../parts/states.tsx";
import { Time } from "../parts/time.tsx";
import { hrefOf } from "../routing/place.ts";
import { useScope } from "../session/scope.ts";

export function HandoffCard(): VNode | null {
  const { place, session, line, me, mayWrite, reload } = useScope();
  const [asked, ask] = useState<"declined" | "dismissed">();
  const accepting = useAction();
  const { session_id, handoff } = session;
  if (!handoff) return null;

  const { from, to, note, at, answer: given } = handoff;
  const open = mayWrite ? answersOpenTo(me, session) : [];
  const answer = (chosen: HandoffAnswer, reason?: string) =>
    call("answerHandoff", { session_id, offered_at: at, answer: chosen, note: reason || undefined }).then(reload);
  const nameOf = (user: string | null) => (user === me.user ? "you" : (user ?? "anyone"));
  const onItsBranch = { ...place, branch: handoff.branch_id, work: undefined };

  return (
    <section class="handoff stack" aria-label="Handoff" data-answer={given}>
      <div class="spread">
        <h2>
          {given === "declined"
            ? `Declined by ${nameOf(from)}, and back with ${nameOf(to)}`
            : `Handed by ${nameOf(from)} to ${nameOf(to)}${given ? ", and accepted" : ""}`}
        </h2>
        <span class="muted small">
          <Time at={at} />
        </span>
      </div>
      {note && <Words text={note} />}
      {handoff.branch_id === line.branch ? (
        <Failures />
      ) : (
        <a href={hrefOf(onItsBranch)}>Its work is on another branch. Show that one.</a>
      )}
      {open.length > 0 && (
        <div class="buttons">
          {open.includes("accepted") && (
            <ActionButton action={accepting} look="primary" does={() => answer("accepted")}>
              Accept
            </ActionButton>
          )}
          {given && to === me.user && (
            <a class="button primary" href={hrefOf({ ...onItsBranch, panel: "packet" })}>
              Continue it
            </a>
          )}
          {open.includes("declined") && (
            <button class="button" onClick={() => ask("declined")}>
              Decline
            </button>
          )}
          {open.includes("dismissed") && (
            <button class="button" onClick={() => ask("dismissed")}>
              Dismiss
            </button>
          )}
        </div>
      )}
      <Problem error={accepting.error} />
      {asked && (
        <Dialog
          title={asked === "declined" ? "Decline this handoff" : "Dismiss this handoff"}
          verb={asked === "declined" ? "Decline" : "Dismiss"}
          onSubmit={(form) => answer(asked, typedIn(form, "reason"))}
          onClose={() => ask(undefined)}
        >
          <p class="muted">
            {asked === "declined"
              ? `The task goes back to ${from}, with your reason.`
              : "The task then waits for nobody. It stays open, and keeps its work."}
          </p>
          <label class="field">
            Reason (optional)
            <textarea name="reason" maxLength={20_000} />
          </label>
        </Dialog>
      )}
    </section>
  );
}

/** Whoever answers should know what fails, whether or not the note says so. */
function Failures(): VNode | null {
  const { line, version } = useScope();
  const query = useQuery((signal) => call("getCheckpoint", line, { signal }), [line, version]);
  const failures = query.data ? itemsOf(query.data, "failures") : [];
  if (failures.length === 0) return null;
  return (
    <section class="part" aria-label="Still failing">
      <h2>Still failing</h2>
      {failures.map((failure) => (
        <ItemBody key={failure.id} part="failures" item={failure} />
      ))}
    </section>
  );
}
