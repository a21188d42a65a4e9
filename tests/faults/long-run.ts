// `npm run faults`. FAULTS_SEED chooses other faults and other writes.
import { type Campaign, runCampaign } from "./campaign.ts";
import { check } from "./checker/check.ts";
import { groupBy } from "./checker/rows.ts";
import type { Outcome } from "./history.ts";
import { withEmbeddedStack } from "./stacks/embedded.ts";
import { withTeamStack } from "./stacks/team.ts";

const seed = process.env.FAULTS_SEED ?? "1";
const HOUR_MS = 3_600_000;

// A disk that can fill is a tmpfs, where fsync costs nothing. Most kills are therefore done on the ordinary disk.
const PLANS = [
  { name: "team 1", withStack: withTeamStack, fullDisk: false, rounds: 14, messages: 42_000 },
  { name: "team 2", withStack: withTeamStack, fullDisk: false, rounds: 14, messages: 42_000 },
  { name: "team, full disk", withStack: withTeamStack, fullDisk: true, rounds: 3, messages: 4000 },
  { name: "embedded", withStack: withEmbeddedStack, fullDisk: false, rounds: 8, messages: 10_000 },
  { name: "embedded, full disk", withStack: withEmbeddedStack, fullDisk: true, rounds: 3, messages: 2000 },
];

test.each(PLANS)(
  "$name",
  async ({ name, ...plan }) => {
    const campaign = await runCampaign({
      ...plan,
      seed: `${seed} ${name}`,
      onProgress: (fault, { counts }) => process.stderr.write(`${name}: ${fault.name}, ${counts.acknowledged} in\n`),
    });
    const findings = check(campaign);
    process.stdout.write(`${JSON.stringify({ name, seed, ...figuresOf(campaign), findings: findings.length })}\n`);
    if (findings.length > 0) process.stderr.write(campaign.log);

    expect(findings.slice(0, 20)).toEqual([]);
    expect(campaign.verdict).toMatchObject({ valid: true, events: campaign.events.length });
  },
  HOUR_MS,
);

function figuresOf({ struck, events, history }: Campaign) {
  const granted = (requests: { outcome: Outcome }[]) => requests.filter(({ outcome }) => outcome === "acknowledged");
  const byName = [...groupBy(struck, ({ name }) => name)].map(([name, faults]) => [name, faults.length]);
  return {
    kills: struck.filter(({ kills }) => kills).length,
    faults: Object.fromEntries(byName),
    events: events.length,
    ...history.counts,
    forks: granted(history.forks).length,
    leases: granted(history.leases).length,
  };
}
