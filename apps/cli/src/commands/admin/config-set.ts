import { type Command, defineCommand } from "../../command.ts";
import { setStoreSetting, settingParameters, STORE_KEYS } from "../setup/store-settings.ts";

export const command: Command = defineCommand({
  summary: "Change one of the store's settings, for everyone who uses it",
  parameters: settingParameters(STORE_KEYS),
  examples: ["agent-continuity admin config set retention.scheduled --value true"],
  run: async ({ key, value }, { client }) => ({ data: await setStoreSetting(client, key, value) }),
});
