import { runCampaign } from "./campaign.ts";
import { check } from "./checker/check.ts";
import { withEmbeddedStack } from "./stacks/embedded.ts";

test("the embedded store keeps its promises through kills, lost replies and a full disk", async () => {
  const plan = { seed: "short", withStack: withEmbeddedStack, fullDisk: true, rounds: 1, messages: 600 };
  const campaign = await runCampaign(plan);

  expect(check(campaign)).toEqual([]);
  expect(campaign.verdict).toMatchObject({ valid: true, events: campaign.events.length });
}, 900_000);
