import { wakeCatchUp } from "@agent-continuity/capture/live/hook/start-catch-up";
import type { Recovery } from "@agent-continuity/client/recover";
import { type Command, defineCommand } from "../../command.ts";
import { flag, option } from "../../parameters.ts";
import { oneLine } from "../../views/table.ts";

export const command: Command = defineCommand({
  summary: "Deliver the spool, and count what is left in it",
  details:
    "Every command does this first. A record goes only to the store that it was meant for. One that is torn, or that the store refuses, is set aside in the home folder.",
  parameters: {
    retry: flag("Try again the records that the store refused"),
    from: option("ADDRESS", "Also deliver the records that wait for this other address, as `pending_for` spells it"),
  },
  examples: ["agent-continuity recover", "agent-continuity recover --from https://old.example.com"],
  async run(options, { client, home, globals }) {
    const data = await client.recover(options);
    wakeCatchUp({ home, server: globals.server, local: globals.local });
    return { data, text: () => describe(data).map(oneLine).join("\n") };
  },
});

function describe({ recovered, pending, set_aside, pending_for, set_aside_records, stopped_by }: Recovery): string[] {
  return [
    `${recovered} recovered, ${pending} pending, ${set_aside} set aside.`,
    ...(stopped_by ? [`${stopped_by.message} ${stopped_by.hint ?? ""}`] : []),
    ...Object.entries(pending_for).map(([address, count]) => `Pending for ${address}: ${count}`),
    ...set_aside_records.map(({ file, message }) => `Set aside in ${file}: ${message}`),
  ];
}
