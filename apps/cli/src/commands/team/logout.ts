import { bindingAt, readConfig, updateConfig, withBinding } from "@agent-continuity/home/config";
import { repositoryKey } from "@agent-continuity/home/work-tree";
import { saveCredential } from "@agent-continuity/home/credentials";
import { type Command, defineCommand } from "../../command.ts";
import { flag } from "../../parameters.ts";

export const command: Command = defineCommand({
  summary: "End the login that holds here",
  details: "The token is forgotten once no login uses it. It stays valid until an admin revokes it.",
  parameters: { global: flag("End the global login, even if this repository has its own") },
  examples: ["agent-continuity logout"],
  async run({ global }, context) {
    const { home, cwd, env } = context;
    const before = readConfig(home);
    const key = global ? null : repositoryKey(cwd);
    const own = key === null ? undefined : before.repositories[key]?.server;
    const server = own ?? before.server;
    if (server === undefined)
      return { data: { logged_out: false, server: null }, text: () => "You are not logged in here." };

    const after = withBinding(before, own ? key : null, { server: undefined, since: undefined });
    updateConfig(home, () => after);
    const inUse = [after, ...Object.values(after.repositories)].some((binding) => binding.server === server);
    if (!inUse) saveCredential(home, server);

    const next = env.AGENT_CONTINUITY_URL || bindingAt(after, cwd).server;
    const cause = env.AGENT_CONTINUITY_URL ? "AGENT_CONTINUITY_URL is set" : "Another login holds here";
    if (next) context.warn(`${cause}, so conversations may still go to a server. \`whoami\` says how to stop that.`);
    const store = next ?? "the local store";
    return {
      data: { logged_out: true, server, token_forgotten: !inUse },
      text: () => `Logged out of ${server}. Commands here now use ${store}.`,
    };
  },
});
