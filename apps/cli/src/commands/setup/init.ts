import { privateFolder } from "@agent-continuity/home/paths";
import { type Command, defineCommand } from "../../command.ts";

export const command: Command = defineCommand({
  summary: "Make the home folder and start the store",
  details: "No command needs this first. It only gets the first start, which takes a few seconds, out of the way.",
  parameters: {},
  examples: ["agent-continuity init"],
  async run(_values, { client, home }) {
    privateFolder(home);
    const { user, store_id } = await client.whoami();
    return { data: { home, store: client.store.address, store_id, user } };
  },
});
