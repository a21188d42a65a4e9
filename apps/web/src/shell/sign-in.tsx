import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { call } from "../api/call.ts";
import { signIn } from "../api/credential.ts";
import { IS_LOCAL } from "../api/server.ts";
import { useAction } from "../api/use-action.ts";
import { CommandLine } from "../parts/copy.tsx";
import { Logo } from "../parts/icon.tsx";
import { Problem } from "../parts/states.tsx";
import { useTitle } from "../routing/location.ts";

export function SignIn({ refusal }: { refusal?: string }): VNode {
  useTitle("Sign in");
  return (
    <main class="sign-in">
      <div class="card stack">
        <Logo />
        <h1>Sign in to agent-continuity</h1>
        {IS_LOCAL ? <LinkAdvice refusal={refusal} /> : <TokenForm refusal={refusal} />}
      </div>
    </main>
  );
}

function LinkAdvice({ refusal }: { refusal?: string }): VNode {
  return (
    <>
      <Problem message={refusal} />
      <p class="muted">This page opens through a link that works once. To get one, run:</p>
      <CommandLine command="agent-continuity ui" />
    </>
  );
}

function TokenForm({ refusal }: { refusal?: string }): VNode {
  const [typed, setTyped] = useState("");
  const attempt = useAction();
  const submit = (event: Event) => {
    event.preventDefault();
    attempt.run(async () => {
      const token = typed.trim();
      if (!/^[!-~]+$/.test(token)) throw new Error("That is not a token. Copy it again.");
      await call("whoami", {}, { token });
      signIn(token);
    });
  };
  return (
    <form class="stack" onSubmit={submit}>
      <label class="field">
        Your token
        <input
          type="password"
          autocomplete="current-password"
          autofocus
          required
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      </label>
      <Problem message={attempt.error?.message ?? refusal} />
      <button class="button primary" aria-busy={attempt.isBusy}>
        Sign in
      </button>
      <p class="muted small">An admin of this server makes tokens. Yours stays in this browser until you sign out.</p>
    </form>
  );
}
