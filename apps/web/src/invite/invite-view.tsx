import type { VNode } from "preact";
import { SERVER_URL } from "../api/server.ts";
import { CommandLine } from "../parts/copy.tsx";
import { useTitle } from "../routing/location.ts";
import { installLine } from "./install-line.ts";

export function InviteView({ version }: { version: string }): VNode {
  useTitle("Invite a colleague");
  return (
    <div class="page narrow">
      <header class="page-heading">
        <h1>Invite a colleague</h1>
      </header>
      <ol class="steps">
        <li class="stack">
          <h2>An admin makes their token</h2>
          <p class="muted">
            They can do so on the page People, or with this command. The token is shown once. Send it privately. It also
            signs your colleague in to this page.
          </p>
          <CommandLine command="agent-continuity admin token-create --user NAME --role writer" />
        </li>
        <li class="stack">
          <h2>They install the command line and log in</h2>
          <p class="muted">
            This takes version {version} from this server, and asks for the token. It needs Node 20 or later.
          </p>
          <CommandLine command={installLine(SERVER_URL, version)} />
        </li>
        <li class="stack">
          <h2>They turn on capture in a repository</h2>
          <p class="muted">From then on, their agents' work in it is recorded here.</p>
          <CommandLine command="agent-continuity install" />
        </li>
      </ol>
    </div>
  );
}
