import { existsSync } from "node:fs";
import path from "node:path";
import type { Agent, AgentWith } from "@agent-continuity/agents/agent";
import { footprintOf } from "@agent-continuity/agents/settings/footprint";
import type { AgentSettings, Problem, Scope } from "@agent-continuity/agents/settings/agent-settings";
import { withSettings } from "@agent-continuity/agents/settings/saved-text";
import { realPath } from "@agent-continuity/home/work-tree";
import type { CaptureStatus } from "../../live/catch-up/status.ts";
import { type Consent, isOptedIn, isPaused, placeOf, readConsent } from "../../ingest/consent.ts";
import { launcherFault } from "../install/launchers.ts";
import { isInstalled, scopeOf, type Surroundings } from "../../surroundings.ts";
import { attempt, type Finding } from "./finding.ts";

interface Setup {
  hooks: boolean;
  mcp: boolean;
  skill: boolean;
  /** Null while there are no hooks to trust. */
  trusted: boolean | null;
}

export interface AgentStatus extends Setup {
  agent: string;
  /** Whether the agent itself is on this machine. */
  installed: boolean;
  opted_in: boolean;
  /** Set up, opted in and not paused; and trusted, or seen here within the hour. */
  capturing: boolean;
  /** When one of its conversations in this repository was last captured. */
  last_seen_at: string | null;
}

const RECENT_MS = 3_600_000;
const NO_CONSENT: Consent = { places: {}, pauses: [], changes: [] };
const NOT_SET_UP: Setup = { hooks: false, mcp: false, skill: false, trusted: null };

export async function checkAgent(
  agent: AgentWith<"settings">,
  around: Surroundings,
  conversations: CaptureStatus["conversations"],
): Promise<Finding<AgentStatus>> {
  // A file that cannot be read is reported once, by the check of capture.
  const { status: consent } = await attempt(() => ({ status: readConsent(around.home), problems: [] }), NO_CONSENT);
  const installed = await isInstalled(agent, around);
  const optedIn = isOptedIn(consent, around.cwd, agent.name);
  const setup = await attempt(async () => checkSetup(await agent.settings(), around), NOT_SET_UP);
  const lastSeenAt = lastSeen(agent, around, conversations);
  // Claude Code runs hooks headless in a folder that it does not trust, so what was seen counts too.
  const runsHooks = setup.status.trusted || (lastSeenAt !== null && Date.now() - Date.parse(lastSeenAt) < RECENT_MS);
  const isWired = setup.status.hooks && launcherFault(scopeOf(around, true).userHome) === null;

  const status: AgentStatus = {
    agent: agent.name,
    installed,
    ...setup.status,
    opted_in: optedIn,
    capturing: isWired && runsHooks && optedIn && !isPaused(consent),
    last_seen_at: lastSeenAt,
  };
  const problems = installed || optedIn ? [...setup.problems, ...gaps(agent, status)] : [];
  return { status, problems };
}

function lastSeen(
  { name }: Agent,
  { cwd }: Surroundings,
  conversations: CaptureStatus["conversations"],
): string | null {
  const here = conversations.filter((seen) => seen.agent === name && placeOf(seen.cwd) === placeOf(cwd));
  const times = here.map((seen) => seen.last_seen_at);
  return times.sort().at(-1) ?? null;
}

function checkSetup(settings: AgentSettings, around: Surroundings): Finding<Setup> {
  const scopes = [scopeOf(around, false), scopeOf(around, true)];
  const hooked = scopes.filter((scope) => has(settings, scope, /hooks|plugin/));
  const distrust = hooked.map((scope) => settings.distrust(scope, realPath(around.cwd)));
  const trusted = distrust.some((problems) => problems.length === 0);
  return {
    status: {
      hooks: hooked.length > 0,
      mcp: scopes.some((scope) => has(settings, scope, /mcp/)),
      skill: scopes.some((scope) => hasSkill(settings, scope)),
      trusted: hooked.length > 0 ? trusted : null,
    },
    problems: trusted ? [] : (distrust[0] ?? []),
  };
}

function has(settings: AgentSettings, scope: Scope, part: RegExp): boolean {
  return settings
    .files(scope)
    .filter(({ holds }) => part.test(holds))
    .every((file) => withSettings(file.path, (text) => file.has(text)));
}

function hasSkill(settings: AgentSettings, scope: Scope): boolean {
  const { skill, formerSkill = skill.folder } = footprintOf(settings, scope);
  return [skill.folder, formerSkill].some((folder) => existsSync(path.join(folder, "SKILL.md")));
}

function gaps({ name, title }: Agent, status: AgentStatus): Problem[] {
  const fix = `Run \`agent-continuity install ${name}\`.`;
  if (!status.opted_in) return [{ message: `${title} is not captured here: you have not opted in.`, fix }];
  const parts = { hooks: status.hooks, "MCP server": status.mcp, skill: status.skill };
  const missing = Object.entries(parts).flatMap(([part, isThere]) => (isThere ? [] : [part]));
  return missing.length === 0 ? [] : [{ message: `${title} lacks our ${missing.join(", ")}.`, fix }];
}
