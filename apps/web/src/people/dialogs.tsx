import { isSameName } from "@agent-continuity/core/session/access";
import type { TokenView, UserView } from "@agent-continuity/core/wire/admin";
import type { VNode } from "preact";
import { call } from "../api/call.ts";
import { SERVER_URL } from "../api/server.ts";
import { installLine } from "../invite/install-line.ts";
import { CommandLine } from "../parts/copy.tsx";
import { Dialog, typedIn } from "../parts/dialog.tsx";
import { counted } from "../parts/wording.ts";
import { AccessFields, accessIn } from "./access-fields.tsx";

export type Asked =
  | { to: "add" }
  | { to: "change" | "give a token" | "disable"; person: UserView }
  | { to: "revoke"; token: TokenView };

export interface NewToken {
  user: string;
  token: string;
}

interface Props {
  asked: Asked;
  people: UserView[];
  onDone: (made?: NewToken) => Promise<unknown>;
  onClose: () => void;
}

export function PeopleDialog({ asked, people, onDone, onClose }: Props): VNode {
  const makeToken = async (user: string, form: FormData) => {
    const { role, projects } = accessIn(form);
    await onDone(await call("createToken", { user, role, projects: projects ?? undefined }));
  };

  if (asked.to === "add") {
    const add = async (form: FormData) => {
      const name = typedIn(form, "name");
      const known = people.find(({ user }) => isSameName(user, name));
      if (known) throw new Error(`${known.user} is already here. Choose another name, or give them a new token.`);
      await makeToken(name, form);
    };
    return (
      <Dialog title="Add a person" verb="Add" onSubmit={add} onClose={onClose}>
        <label class="field">
          Name
          <input name="name" required maxLength={200} autocomplete="off" autocapitalize="off" />
        </label>
        <AccessFields access={{ role: "writer", projects: null }} />
      </Dialog>
    );
  }

  if (asked.to === "revoke") {
    const { token_id, user } = asked.token;
    const revoke = () => call("revokeToken", { token_id }).then(() => onDone());
    return (
      <Dialog title={`Revoke this token of ${user}?`} verb="Revoke" isGrave onSubmit={revoke} onClose={onClose}>
        <p class="muted">Whatever uses it is signed out at once. This cannot be undone.</p>
      </Dialog>
    );
  }

  const { user, role, projects, tokens } = asked.person;
  if (asked.to === "disable") {
    const disable = () => call("disableUser", { user }).then(() => onDone());
    return (
      <Dialog title={`Disable ${user}?`} verb="Disable" isGrave onSubmit={disable} onClose={onClose}>
        <p class="muted">
          This revokes their {counted(tokens.length, "token")}. Their sessions stay, and a new token lets them back in.
        </p>
      </Dialog>
    );
  }

  const fields = <AccessFields access={{ role: role ?? "reader", projects }} />;
  if (asked.to === "change") {
    const change = async (form: FormData) => {
      const wanted = accessIn(form);
      // Tokens for different projects stay apart, unless it is the projects that change.
      const isSame = wanted.projects?.toSorted().join("\n") === projects?.join("\n");
      await call("setUser", { user, role: wanted.role, projects: isSame ? undefined : wanted.projects });
      await onDone();
    };
    return (
      <Dialog title={`What ${user} may do`} verb="Save" onSubmit={change} onClose={onClose}>
        {fields}
        <p class="muted small">This applies at once to the tokens that they already have.</p>
      </Dialog>
    );
  }
  return (
    <Dialog
      title={`A new token for ${user}`}
      verb="Make it"
      onSubmit={(form) => makeToken(user, form)}
      onClose={onClose}
    >
      {fields}
      {tokens.length > 0 && <p class="muted small">Their other tokens stay as they are.</p>}
    </Dialog>
  );
}

export function NewTokenDialog(props: { made: NewToken; version: string; onClose: () => void }): VNode {
  const { made, version, onClose } = props;
  return (
    <Dialog title={`The token for ${made.user}`} verb="Done" onClose={onClose}>
      <p class="muted">It is shown only this once. Send it privately. It also signs them in to this page.</p>
      <CommandLine command={made.token} />
      <p class="muted">This installs the command line, and asks for the token:</p>
      <CommandLine command={installLine(SERVER_URL, version)} />
    </Dialog>
  );
}
