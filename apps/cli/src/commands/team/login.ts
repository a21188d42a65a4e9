import { realpathSync } from "node:fs";
import path from "node:path";
import { serverAddress } from "@agent-continuity/client/target";
import { ContinuityError } from "@agent-continuity/core/errors";
import { readConfig, updateConfig, withBinding } from "@agent-continuity/home/config";
import { repositoryKey } from "@agent-continuity/home/work-tree";
import { readCredentials, saveCredential } from "@agent-continuity/home/credentials";
import { loginAt } from "@agent-continuity/home/login";
import { type Command, defineCommand } from "../../command.ts";
import { argument, flag, option, parsed } from "../../parameters.ts";
import { oneLine } from "../../views/table.ts";
import { askToken } from "./ask-token.ts";

const REACH = {
  repository: "Conversations that begin here from now on go to it. Earlier ones stay on this machine.",
  global:
    "Conversations that begin from now on go to it, in the projects that it has or your token names. All others stay on this machine.",
};

const AUDIENCE = {
  project:
    "Those on the server can be read by everyone whom it lets into their project. To keep them to yourself: agent-continuity config set capture.visibility --value private",
  private: "Those on the server are private until you share them or hand them off, as capture.visibility says.",
};

export const command: Command = defineCommand({
  summary: "Use a team's server in this repository",
  details:
    "The token is read from a prompt or from standard input, and is kept in the home folder where only you can read it. Other repositories stay with the embedded store.",
  forPeople: true,
  parameters: {
    url: argument(parsed("URL", "The server, with its path prefix if it has one", serverAddress)),
    global: flag("Use it everywhere. Only the projects that it has, or that your token names, are captured there"),
    caFile: option("F", "A PEM file with the private certificate authority that the server uses"),
  },
  examples: [
    "agent-continuity login https://continuity.example.com",
    "agent-continuity login https://continuity.example.com --global < token.txt",
  ],
  async run({ url, global, caFile }, context) {
    const { home, cwd } = context;
    const repository = global ? null : requiredRepository(cwd);
    const scope = global ? "global" : "repository";
    const ca_file = caFile && realpathSync(caFile);
    const token = await askToken(url);
    const { user, role, projects } = await context
      .connect({ server: url, local: false, token, caFile: ca_file })
      .whoami();

    // A new token for the same server is no new login.
    const earlier = loginAt(home, global ? path.sep : cwd, url);
    const since = new Date(earlier?.scope === scope ? Math.min(earlier.sinceMs, Date.now()) : Date.now()).toISOString();
    saveCredential(home, url, { token, ca_file: ca_file ?? readCredentials(home)[url]?.ca_file });
    updateConfig(home, (config) => withBinding(config, repository, { server: url, since }));

    const { visibility } = readConfig(home).capture;
    const notice = `${REACH[scope]} ${AUDIENCE[visibility]}`;
    const greeting = `Logged in to ${url} as ${oneLine(user)} (${role}), ${global ? "everywhere" : "in this repository"}.`;
    return {
      data: { server: url, user, role, projects, scope, visibility, notice },
      text: () => `${greeting}\n${notice}`,
    };
  },
});

function requiredRepository(cwd: string): string {
  const key = repositoryKey(cwd);
  if (key !== null) return key;
  throw new ContinuityError("invalid_input", "A login is for one repository, and this folder is in none.", {
    hint: "Run it inside the repository, or add --global to use the server everywhere.",
  });
}
