import { ContinuityError } from "@agent-continuity/core/errors";
import { name } from "@agent-continuity/core/events/fields";
import { validated } from "@agent-continuity/core/wire/validate";
import { updateConfig, withBinding } from "@agent-continuity/home/config";
import { repositoryKey } from "@agent-continuity/home/config-repository";
import { normaliseProject } from "@agent-continuity/workspace/project-name";
import * as z from "zod";
import { type Command, defineCommand } from "../../command.ts";
import type { Context } from "../../context.ts";
import { allSettings } from "./all-settings.ts";
import { setStoreSetting, settingParameters, STORE_KEYS } from "./store-settings.ts";

const HOME_SETTINGS: Record<string, (value: string, context: Context) => void> = {
  project: setProject,
  "capture.visibility": setVisibility,
};

export const command: Command = defineCommand({
  summary: "Change a setting",
  details:
    "`project` holds for this repository, and an empty value gives it back its own. The retention and redaction settings live in the store, where on a server only an admin may change them. For `redaction.patterns`, a regular expression is added to the list, and a JSON list replaces it.",
  parameters: settingParameters([...Object.keys(HOME_SETTINGS), ...STORE_KEYS]),
  examples: [
    "agent-continuity config set retention.completed_days --value 30",
    "agent-continuity config set redaction.patterns --value 'ACME-[0-9]{8}'",
  ],
  async run({ key, value }, context) {
    const setInHome = HOME_SETTINGS[key];
    if (setInHome) setInHome(value, context);
    else await setStoreSetting(context.client, key, value);
    return { data: await allSettings(context) };
  },
});

function setProject(value: string, { home, cwd }: Context): void {
  const project = normaliseProject(value) || undefined;
  validated(z.object({ project: name.optional() }), { project });
  updateConfig(home, (config) => withBinding(config, repositoryKey(cwd), { project }));
}

function setVisibility(visibility: string, { home }: Context): void {
  if (visibility !== "project" && visibility !== "private") {
    throw new ContinuityError("invalid_input", "capture.visibility must be project or private.");
  }
  updateConfig(home, (config) => ({ ...config, capture: { ...config.capture, visibility } }));
}
