import { type Campaign, runCampaign } from "./campaign.ts";
import { check } from "./checker/check.ts";
import { PLANTED_FAULTS, suitsPlanting } from "./planted-faults.ts";
import { canRunTeam, withTeamStack } from "./stacks/team.ts";

(canRunTeam ? describe : describe.skip)("the team's stack", () => {
  let campaign: Campaign;
  beforeAll(async () => {
    const plan = { seed: "short", withStack: withTeamStack, fullDisk: true, rounds: 1, messages: 1000 };
    campaign = await runCampaign({ ...plan, until: suitsPlanting });
  }, 900_000);

  test("keeps its promises through kills, freezes, lost replies and a full disk", () => {
    expect(check(campaign)).toEqual([]);
    expect(campaign.verdict).toMatchObject({ valid: true, events: campaign.events.length });
  });

  test.each(PLANTED_FAULTS)("the checker notices when %s", (_fault, expected, plant) => {
    const { history, events, projections, replayed } = campaign;
    const evidence = structuredClone({ history, events, projections, replayed });
    plant(evidence);
    expect(check(evidence)).toContainEqual(expect.stringMatching(`^${expected}: `));
  });
});
