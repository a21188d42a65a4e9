import type { Problem } from "@agent-continuity/agents/settings/agent-settings";
import { type Destination, isMeantFor } from "@agent-continuity/client/spool/record";
import { destinationsIn, type SpoolStatus, spoolStatus } from "@agent-continuity/client/spool/upkeep";
import type { ServerStatus } from "./check-store.ts";
import type { Finding } from "./finding.ts";

export const NO_SPOOL: SpoolStatus = { pending: 0, set_aside: 0, pending_for: {}, set_aside_records: [] };

export function checkSpool(home: string, server: ServerStatus): Finding<SpoolStatus> {
  const status = spoolStatus(home);
  const replaced = destinationsIn(home, "pending").find((meant) => wasReplaced(meant, server));
  const problems: Problem[] = Object.entries(status.pending_for).map(([address, count]) => ({
    message: `Records in the spool wait for ${address}: ${count}.`,
    fix: replaced?.address === address ? redirection(replaced, server) : delivery(address, server),
  }));
  const [first] = status.set_aside_records;
  if (first) {
    const former = destinationsIn(home, "set-aside").find((meant) => wasReplaced(meant, server));
    problems.push({
      message: `Records were set aside: ${status.set_aside}. The first is ${first.file}: ${first.message}`,
      fix: `Deal with the cause, then run \`agent-continuity recover --retry${former ? ` --from ${former.address}` : ""}\`.`,
    });
  }
  return { status, problems };
}

/** Whether the address now answers as another store or user, so that no wait will deliver the record. */
function wasReplaced(meant: Destination, { address, store_id, user }: ServerStatus): boolean {
  return (
    meant.address === address && store_id !== null && user !== null && !isMeantFor(meant, { address, store_id, user })
  );
}

function redirection(meant: Destination, { store_id, user }: ServerStatus): string {
  const command = `\`agent-continuity recover --from ${meant.address}\``;
  if (meant.store_id === store_id)
    return `They were written as ${meant.user}. To deliver them as ${user}, run ${command}.`;
  return `Another store answers there now, as after a restore. Once it has their sessions, run ${command}.`;
}

function delivery(address: string, server: ServerStatus): string {
  if (address === server.address) return "Run `agent-continuity recover` once that store answers.";
  if (address === "embedded") return "Run `agent-continuity recover --local`.";
  const there = address.startsWith("postgres:")
    ? "Set AGENT_CONTINUITY_DATABASE_URL to that database, and run `agent-continuity recover`."
    : `Run \`agent-continuity recover --server ${address}\`.`;
  return `${there} If that store was moved or restored into this one, run \`agent-continuity recover --from ${address}\`.`;
}
