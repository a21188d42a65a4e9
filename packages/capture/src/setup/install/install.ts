import path from "node:path";
import type { Agent, AgentWith } from "@agent-continuity/agents/agent";
import { agentsWith } from "@agent-continuity/agents/agents";
import type { Scope } from "@agent-continuity/agents/settings/agent-settings";
import { footprintOf } from "@agent-continuity/agents/settings/footprint";
import { ContinuityError } from "@agent-continuity/core/errors";
import { realPath } from "@agent-continuity/home/work-tree";
import { type Consent, EVERYWHERE, isOptedIn, isPaused, placeOf, readConsent } from "../../ingest/consent.ts";
import { saveConsent, withAgents, withoutAgents } from "./change-consent.ts";
import { addLaunchers, removeLaunchers } from "./launchers.ts";
import { readReceipts, type Receipts, saveReceipts } from "./receipts.ts";
import { addToSettings, holdsOurPart, removeFromSettings } from "./settings-steps.ts";
import { addSkill, isPresent, removeSkill } from "./skill.ts";
import { type Change, performAll, type InstallStep } from "./step.ts";
import { isInstalled, scopeOf, type Surroundings } from "../../surroundings.ts";

export interface UninstallOptions {
  /** With none, `install` takes those that are installed, and `uninstall` all. */
  agents: AgentWith<"settings">[];
  global: boolean;
  dryRun: boolean;
}

export interface InstallOptions extends UninstallOptions {
  force: boolean;
  backup: boolean;
}

export interface SetupReport {
  scope: "global" | "repository";
  dry_run: boolean;
  changed: boolean;
  agents: { agent: string; changed: boolean; changes: Change[]; next_steps: string[] }[];
  launchers: Change[];
}

interface AgentPlan {
  agent: string;
  steps: InstallStep[];
  nextSteps: string[];
}

interface Plan {
  agents: AgentPlan[];
  launchers: InstallStep[];
  consent: Consent;
  receipts: Receipts;
}

const SKILL_KEPT = "Its skill was edited, and so was left. Replace it with --force, and keep a copy with --backup.";
const PAUSED = "Capture is paused. Run `agent-continuity capture resume`.";
const STILL_GLOBAL = "It is still captured here, as it is set up for all repositories. See `uninstall --global`.";

/** Sets agents up, and opts this repository or all in. Every file is read and parsed before any is written. */
export async function install(around: Surroundings, options: InstallOptions): Promise<SetupReport> {
  const scope = scopeOf(around, options.global);
  const receipts = readReceipts(around.home);
  const chosen = options.agents.length > 0 ? [...new Set(options.agents)] : await installedAgents(around);
  const consent = withAgents(readConsent(around.home), placeFor(around, options), namesOf(chosen));
  // Agents go on to keep keys in a user's own settings.
  const modeIfNew = options.global ? 0o600 : 0o644;

  const once = oncePerPath();
  // A link may lead from one agent's former skill folder to another's present one.
  const inUse = await pathsUsedBy(agentsWith("settings"), scope);

  const agents: AgentPlan[] = [];
  for (const agent of chosen) {
    const settings = await agent.settings();
    const { files, skill, formerSkill } = footprintOf(settings, scope);
    const backupIn = options.backup ? path.join(settings.folder({ ...scope, project: null }), "skill-backups") : null;
    const replacing = { force: options.force, backupIn };
    const steps = files.map((file) => once(file.path, () => addToSettings(file, receipts, modeIfNew)));
    if (formerSkill !== undefined && isPresent(formerSkill) && !inUse.has(realPath(formerSkill))) {
      steps.push(once(formerSkill, () => removeSkill(formerSkill, receipts, replacing)));
    }
    steps.push(once(skill.folder, () => addSkill(skill, receipts, replacing)));
    const nextSteps = settings.trustPrompts(scope);
    if (steps.some(({ change }) => change.action === "kept")) nextSteps.push(SKILL_KEPT);
    if (isPaused(consent)) nextSteps.push(PAUSED);
    agents.push({ agent: agent.name, steps, nextSteps });
  }
  const launchers = addLaunchers(scope.userHome, around.home, receipts);
  return carryOut(around, options, { agents, launchers, consent, receipts });
}

/** Takes out our part, and opts out. What was captured stays. */
export async function uninstall(around: Surroundings, options: UninstallOptions): Promise<SetupReport> {
  const scope = scopeOf(around, options.global);
  const receipts = readReceipts(around.home);
  const chosen = options.agents.length > 0 ? [...new Set(options.agents)] : agentsWith("settings");
  const consent = withoutAgents(readConsent(around.home), placeFor(around, options), namesOf(chosen));
  const once = oncePerPath();
  const stillUsed = await pathsUsedBy(await othersSetUp(chosen, scope), scope);

  const agents: AgentPlan[] = [];
  for (const agent of chosen) {
    const { files, skill, formerSkill } = footprintOf(await agent.settings(), scope);
    const skills = formerSkill !== undefined && isPresent(formerSkill) ? [formerSkill, skill.folder] : [skill.folder];
    const steps = [
      ...files.map((file) => once(file.path, () => removeFromSettings(file, receipts))),
      ...skills.map((folder) => once(folder, () => removeSkill(folder, receipts))),
    ].filter(({ change }) => !stillUsed.has(realPath(change.path)));
    const nextSteps = !options.global && isOptedIn(consent, around.cwd, agent.name) ? [STILL_GLOBAL] : [];
    agents.push({ agent: agent.name, steps, nextSteps });
  }
  const launchers = Object.keys(consent.places).length === 0 ? removeLaunchers(scope.userHome, receipts) : [];
  return carryOut(around, options, { agents, launchers, consent, receipts });
}

/** Agents that share a file or a skill share the step that changes it. */
function oncePerPath(): (target: string, plan: () => InstallStep) => InstallStep {
  const planned = new Map<string, InstallStep>();
  return (target, plan) => {
    const place = path.join(realPath(path.dirname(target)), path.basename(target));
    const step = planned.get(place) ?? plan();
    planned.set(place, step);
    return step;
  };
}

async function pathsUsedBy(agents: AgentWith<"settings">[], scope: Scope): Promise<Set<string>> {
  const footprints = await Promise.all(agents.map(async (agent) => footprintOf(await agent.settings(), scope)));
  const paths = footprints.flatMap(({ files, skill }) => [...files.map((file) => file.path), skill.folder]);
  return new Set(paths.map((used) => realPath(used)));
}

/** An agent's hooks are its own, so they tell whether it is set up. */
async function othersSetUp(leaving: AgentWith<"settings">[], scope: Scope): Promise<AgentWith<"settings">[]> {
  const others: AgentWith<"settings">[] = [];
  for (const agent of agentsWith("settings").filter((one) => !leaving.includes(one))) {
    const files = (await agent.settings()).files(scope);
    if (files.some((file) => file.holds !== "mcp" && holdsOurPart(file))) others.push(agent);
  }
  return others;
}

function carryOut({ home }: Surroundings, { global, dryRun }: UninstallOptions, plan: Plan): SetupReport {
  const steps = [...plan.launchers, ...new Set(plan.agents.flatMap((agent) => agent.steps))];
  const changesConsent = JSON.stringify(plan.consent) !== JSON.stringify(readConsent(home));
  if (!dryRun && changesAnything(steps)) {
    // Saved first too, so that a home folder that cannot be written stops us before an agent's file is changed.
    saveReceipts(home, plan.receipts);
    performAll(steps);
    saveReceipts(home, plan.receipts);
  }
  if (!dryRun && changesConsent) saveConsent(home, plan.consent);
  return {
    scope: global ? "global" : "repository",
    dry_run: dryRun,
    changed: changesConsent || changesAnything(steps),
    agents: plan.agents.map(({ agent, steps: own, nextSteps }) => ({
      agent,
      changed: changesAnything(own),
      changes: own.map(({ change }) => change),
      next_steps: nextSteps,
    })),
    launchers: plan.launchers.map(({ change }) => change),
  };
}

function changesAnything(steps: InstallStep[]): boolean {
  return steps.some(({ perform }) => perform !== undefined);
}

async function installedAgents(around: Surroundings): Promise<AgentWith<"settings">[]> {
  const found: AgentWith<"settings">[] = [];
  for (const agent of agentsWith("settings")) if (await isInstalled(agent, around)) found.push(agent);
  if (found.length > 0) return found;
  throw new ContinuityError("not_found", "No coding agent was found on PATH or in your home folder.", {
    hint: `Name the ones to set up: ${namesOf(agentsWith("settings")).join(", ")}.`,
  });
}

function placeFor({ cwd }: Surroundings, { global }: UninstallOptions): string {
  return global ? EVERYWHERE : placeOf(cwd);
}

function namesOf(agents: readonly Agent[]): string[] {
  return agents.map(({ name }) => name);
}
