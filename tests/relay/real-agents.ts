// Points the real CLIs at the scripted model, in a product's scratch HOME.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync } from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import type { Product } from "../support/product.ts";

/** What follows `continue --with AGENT --` for a run that asks nobody anything. */
export const HEADLESS = {
  claude: ["-p"],
  codex: ["exec"],
  opencode: ["run"],
  gemini: ["--approval-mode", "yolo", "-o", "stream-json"],
};

/** What a user passes so that an agent runs commands unasked, where its settings below do not see to that. */
export const UNASKED = { gemini: "--approval-mode yolo", copilot: "--allow-all-tools", qwen: "--yolo" };

/** `model` is one URL for all, or gives each agent's. The first four ask before they run `touch`. */
export function setUpAgents(product: Product, model: string | ((agent: string) => string), repository: string) {
  const urlFor = (agent: string) => (typeof model === "string" ? model : model(agent));
  if (!process.env.RELAY_SANDBOX) throw new Error("Real agents run only in the sandbox: use `npm run relay`.");
  const writeJson = (name: string, value: object) => product.write(name, JSON.stringify(value, null, 2));
  Object.assign(product.env, { SHELL: "/bin/bash", LANG: "C.UTF-8", DO_NOT_TRACK: "1" });

  writeJson(".claude/settings.json", {
    permissions: { defaultMode: "default", allow: ["Bash"], ask: ["Bash(touch *)"] },
  });
  writeJson(".claude.json", {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: ["dummy-key"], rejected: [] },
    projects: { [repository]: { hasTrustDialogAccepted: true } },
  });
  Object.assign(product.env, {
    ANTHROPIC_BASE_URL: urlFor("claude"),
    ANTHROPIC_API_KEY: "dummy-key",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  });

  product.write(".codex/config.toml", codexConfig(urlFor("codex"), repository));

  product.write(".codex/rules/relay.rules", 'prefix_rule(pattern = ["touch"], decision = "prompt")\n');

  writeJson(".config/opencode/opencode.json", openCodeConfig(urlFor("opencode")));
  // OpenCode installs a package into each of its folders at start, and would retry for a minute.
  Object.assign(product.env, {
    npm_config_offline: "true",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
  });

  writeJson(".gemini/trustedFolders.json", { [repository]: "TRUST_FOLDER" });
  product.write(
    ".gemini/policies/relay.toml",
    '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "sh"\ndecision = "allow"\npriority = 100\n',
  );
  writeJson(".gemini/settings.json", {
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    tools: { shell: { inactivityTimeout: 3 } },
    privacy: { usageStatisticsEnabled: false },
    security: { auth: { selectedType: "gemini-api-key" } },
  });
  Object.assign(product.env, {
    GEMINI_MODEL: "gemini-2.5-pro",
    GEMINI_API_KEY: "dummy-key",
    GOOGLE_GEMINI_BASE_URL: urlFor("gemini"),
  });

  writeJson(".copilot/config.json", { trustedFolders: [repository] });
  Object.assign(product.env, {
    COPILOT_OFFLINE: "true",
    COPILOT_AUTO_UPDATE: "false",
    COPILOT_PROVIDER_BASE_URL: `${urlFor("copilot")}/v1`,
    COPILOT_MODEL: "scripted",
  });

  const scripted = { baseUrl: `${urlFor("pi")}/v1`, api: "openai-completions", apiKey: "dummy-key" };
  writeJson(".pi/agent/models.json", { providers: { scripted: { ...scripted, models: [{ id: "one" }] } } });
  writeJson(".pi/agent/settings.json", { defaultProvider: "scripted", defaultModel: "one" });
  writeJson(".pi/agent/trust.json", { [repository]: true });
  product.env.PI_OFFLINE = "1";

  writeJson(".qwen/settings.json", {
    general: { enableAutoUpdate: false },
    // It would ask the model after each turn, and use up the script.
    memory: { enableManagedAutoMemory: false },
    privacy: { usageStatisticsEnabled: false },
    security: { auth: { selectedType: "openai" } },
  });
  Object.assign(product.env, {
    OPENAI_BASE_URL: `${urlFor("qwen")}/v1`,
    OPENAI_API_KEY: "dummy-key",
    OPENAI_MODEL: "scripted",
  });
  for (const agent of ["pi", "qwen"]) runOnNode22(product, agent);
}

/** The product and the other agents stay on the sandbox's own Node. */
function runOnNode22(product: Product, agent: string) {
  const script = `#!/bin/sh\nPATH=/home/agents/n22/node_modules/.bin:$PATH exec /home/agents/node_modules/.bin/${agent} "$@"\n`;
  const file = product.write(`node-22/${agent}/${agent}`, script);
  chmodSync(file, 0o755);
  product.env.PATH = `${path.dirname(file)}:${product.env.PATH}`;
}

/** Runs Claude Code as its user would, with nothing of ours in between. */
export async function runClaude(product: Product, cwd: string, ...args: string[]) {
  const child = spawn("claude", ["-p", ...args], { cwd, env: product.env, stdio: ["ignore", "pipe", "inherit"] });
  const [stdout, [code]] = await Promise.all([text(child.stdout), once(child, "exit")]);
  return { code, stdout };
}

function codexConfig(modelUrl: string, repository: string) {
  return `model_provider = "scripted"
approval_policy = "never"
sandbox_mode = "danger-full-access" # It is in our sandbox already.
check_for_update_on_startup = false

[projects."${repository}"]
trust_level = "trusted"

[features]
daemon_updates = false

[analytics]
enabled = false

[model_providers.scripted]
name = "scripted"
base_url = "${modelUrl}/v1"
wire_api = "responses"
`;
}

function openCodeConfig(modelUrl: string) {
  const scripted = {
    npm: "@ai-sdk/openai-compatible",
    options: { baseURL: `${modelUrl}/v1`, apiKey: "dummy-key" },
    models: { one: { tool_call: true, limit: { context: 1_000_000, output: 32_000 } } },
  };
  const model = "scripted/one";
  return {
    autoupdate: false,
    share: "disabled",
    model,
    small_model: model,
    enabled_providers: ["scripted"],
    provider: { scripted },
    permission: { bash: { "touch *": "ask" } },
  };
}
