import { agentsWith } from "@agent-continuity/agents/agents";
import { parseJson } from "@agent-continuity/agents/transcript/loose-json";
import { ContinuityError } from "@agent-continuity/core/errors";
import { name } from "@agent-continuity/core/events/fields";
import { validated } from "@agent-continuity/core/wire/validate";
import { updateConfig, withBinding } from "@agent-continuity/home/config";
import { repositoryKey } from "@agent-continuity/home/work-tree";
import { normaliseProject } from "@agent-continuity/workspace/project-name";
import * as z from "zod";
import { type Command, defineCommand } from "../../command.ts";
import type { Context } from "../../context.ts";
import { allSettings } from "./all-settings.ts";
import { setStoreSetting, settingParameters, STORE_KEYS } from "./store-settings.ts";

const HOME_SETTINGS: Record<string, (value: string, context: Context) => void> = {
  project: setProject,
  "capture.visibility": setVisibility,
  ...Object.fromEntries(agentsWith("launcher").map(({ name }) => [`agents.${name}.args`, setArgumentsOf(name)])),
};

export const command: Command = defineCommand({
  summary: "Change a setting",
  details:
    "`project` holds for this repository, and an empty value gives it back its own. `agents.NAME.args` is what `continue` and `start` pass to that agent: plain words, or a JSON list. The retention and redaction settings live in the store, where on a server only an admin may change them. For `redaction.patterns`, a regular expression is added to the list, and a JSON list replaces it.",
  parameters: settingParameters([...Object.keys(HOME_SETTINGS), ...STORE_KEYS]),
  examples: [
    "agent-continuity config set retention.completed_days --value 30",
    "agent-continuity config set redaction.patterns --value 'ACME-[0-9]{8}'",
    "agent-continuity config set agents.claude.args --value '--model opus'",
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

function setArgumentsOf(agent: string): (value: string, context: Context) => void {
  return (value, { home }) => {
    const args = argumentsIn(value.trim());
    updateConfig(home, (config) => ({ ...config, agents: { ...config.agents, [agent]: { args } } }));
  };
}

/** No shell reads them, so quotes among plain words would reach the agent as they are. */
function argumentsIn(typed: string): string[] {
  if (!/^\[|["']/.test(typed)) return typed.split(/\s+/).filter(Boolean);
  const list = z.array(z.string()).safeParse(parseJson(typed));
  if (list.success) return list.data;
  throw new ContinuityError("invalid_input", "The arguments must be words without quotes, or a JSON list of strings.", {
    hint: `For example: --value '["--append-system-prompt", "Be brief."]'`,
  });
}
