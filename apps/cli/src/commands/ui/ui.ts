import type { Client } from "@agent-continuity/client/client";
import { ContinuityError } from "@agent-continuity/core/errors";
import { type Command, defineCommand } from "../../command.ts";
import { id } from "../../id-parameters.ts";
import { flag, integer, optionalArgument } from "../../parameters.ts";
import { openBrowser } from "./open-browser.ts";

const MAX_PORT = 65_535;

interface SignInLink {
  url: string;
  /** Null for a team's server, whose link holds no secret. */
  expires_at: string | null;
}

export const command: Command = defineCommand({
  summary: "Open the web page",
  details:
    "Working alone, the daemon serves it on loopback, through a link that works once and for five minutes. " +
    "After `login` it is the team server's page, where you sign in with your token.",
  forPeople: true,
  parameters: {
    session: optionalArgument(id("sess", "The session to show first")),
    noOpen: flag("Print the link, and start no browser"),
    port: integer("N", "The daemon's port, such as one that SSH forwards; by default any free one"),
  },
  examples: ["agent-continuity ui", "agent-continuity ui SESS --no-open --port 7412"],
  async run({ session, noOpen, port }, { client, env }) {
    const place = session ? `#/sessions/${session}` : "#/";
    const link = await (client.store.kind === "local" ? oneTimeLink : serverLink)(client, place, port);
    const opened = !noOpen && (await openBrowser(link.url, env));
    const remark = link.expires_at ? "The link works once, for five minutes." : "Sign in with your token.";
    return {
      data: { ...link, opened },
      text: () => `${opened ? "Opening" : "Open this in a browser:"} ${link.url}\n${remark}`,
    };
  },
});

async function oneTimeLink(client: Client, place: string, port = 0): Promise<SignInLink> {
  if (port < 0 || port > MAX_PORT) throw new ContinuityError("invalid_input", `--port must be from 0 to ${MAX_PORT}.`);
  const response = await client.stream({ method: "POST", path: "/page/links", query: { port } });
  const { address, code, expires_at } = await response.json<{ address: string; code: string; expires_at: string }>();
  return { url: `${address}/${place}?code=${code}`, expires_at };
}

async function serverLink({ store }: Client, place: string, port?: number): Promise<SignInLink> {
  if (port === undefined) return { url: `${store.address}/${place}`, expires_at: null };
  throw new ContinuityError("invalid_input", `--port is for the daemon, and this page is served by ${store.address}.`, {
    hint: "Leave it out, or add --local for the embedded store.",
  });
}
