import type { UserView } from "@agent-continuity/core/wire/admin";
import type { Output } from "@agent-continuity/core/wire/contract";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { call } from "../api/call.ts";
import { useQuery } from "../api/use-query.ts";
import { Badge } from "../parts/badges.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { Time } from "../parts/time.tsx";
import { counted } from "../parts/wording.ts";
import { useTitle } from "../routing/location.ts";
import { type Asked, type NewToken, NewTokenDialog, PeopleDialog } from "./dialogs.tsx";

type Me = Output<"whoami">;

export function looksAfterPeople({ role, projects }: Me): boolean {
  return role === "admin" && projects === null;
}

export function PeopleView({ me }: { me: Me }): VNode {
  useTitle("People");
  if (looksAfterPeople(me)) return <People me={me} />;
  return (
    <Empty title="This page is for admins">Only an admin for every project sees and changes who has access.</Empty>
  );
}

function People({ me }: { me: Me }): VNode {
  const query = useQuery((signal) => call("listUsers", {}, { signal }), [], { refreshMs: 15_000 });
  const [asked, ask] = useState<Asked>();
  const [made, setMade] = useState<NewToken>();
  const onDone = (token?: NewToken) => query.reload().then(() => setMade(token));
  return (
    <div class="page">
      <header class="page-heading">
        <h1>People</h1>
        <button class="button primary" onClick={() => ask({ to: "add" })}>
          Add a person
        </button>
      </header>
      <Loaded query={query}>
        {({ users }) => (
          <ul class="rows">
            {users
              .toSorted((one, other) => Number(one.disabled) - Number(other.disabled))
              .map((person) => (
                <Person key={person.user} person={person} isMe={person.user === me.user} ask={ask} />
              ))}
          </ul>
        )}
      </Loaded>
      {asked && <PeopleDialog {...{ asked, onDone }} people={query.data?.users ?? []} onClose={() => ask(undefined)} />}
      {made && !asked && <NewTokenDialog made={made} version={me.version} onClose={() => setMade(undefined)} />}
    </div>
  );
}

function Person({ person, isMe, ask }: { person: UserView; isMe: boolean; ask: (asked: Asked) => void }): VNode {
  const { user, role, projects, disabled, tokens } = person;
  const button = (words: string, asked: Asked) => (
    <button class="button small" onClick={() => ask(asked)}>
      {words}
    </button>
  );
  return (
    <li class="person" aria-label={user}>
      <div class="session-name">
        <bdi class={`session-title ${disabled ? "muted" : ""}`}>{user}</bdi>
        <Badge tone={role === "admin" ? "accent" : "plain"}>{role ?? "disabled"}</Badge>
        {isMe && <span class="muted small">you</span>}
      </div>
      <p class="muted">{projects?.join(", ") ?? "Every project"}</p>
      <div class="buttons">
        {!disabled && button("Change", { to: "change", person })}
        {button("New token", { to: "give a token", person })}
        {!disabled && button("Disable", { to: "disable", person })}
      </div>
      {!disabled && (
        <details class="tokens">
          <summary class="muted small">{counted(tokens.length, "token")}</summary>
          {tokens.map((token) => (
            <div key={token.token_id} class="spread">
              <p class="muted small">
                <code>{token.token_id.slice(0, 12)}</code> {token.role} in{" "}
                {token.projects?.join(", ") ?? "every project"}, made <Time at={token.created_at} />
                {token.expires_at && (
                  <>
                    , expires <Time at={token.expires_at} />
                  </>
                )}
              </p>
              {button("Revoke", { to: "revoke", token })}
            </div>
          ))}
        </details>
      )}
    </li>
  );
}
