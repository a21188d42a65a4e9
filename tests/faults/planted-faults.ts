// Ways to spoil the evidence of a sound run, each as a faulty store would have.
import type { Evidence, FindingKind } from "./checker/evidence.ts";
import { branchesOf, type EventRow } from "./checker/rows.ts";
import type { Outcome } from "./history.ts";

type Planted = [fault: string, expected: FindingKind, plant: (evidence: Evidence) => unknown];

export const PLANTED_FAULTS: Planted[] = [
  ["an acknowledged message is gone", "lost", (run) => remove(run, batch(run)[0]!)],
  [
    "an acknowledged fork is gone",
    "lost",
    (run) => run.history.forks.push({ branch_id: "br_0", outcome: "acknowledged" }),
  ],
  ["a granted lease is gone", "lost", loseLease],
  ["a retry is stored under a new id", "repeated", (run) => run.events.push({ ...batch(run)[0]!, event_id: "evt_0" })],
  ["a reply names another position", "misplaced", (run) => (write(run, "acknowledged").places![0]!.position += 1)],
  ["two messages change places", "reordered", (run) => swapBodies(batch(run))],
  ["a refused message is there", "refused but stored", (run) => say(run, write(run, "refused").texts[0]!)],
  ["a batch in doubt is there in part", "half stored", storeHalf],
  ["a message comes from nowhere", "never written", (run) => say(run, "Nobody said this.")],
  ["a head that was read is undone", "read but lost", (run) => (run.history.heads[0]!.hash = "0".repeat(64))],
  ["a position is skipped", "gap", (run) => remove(run, batch(run)[0]!)],
  ["a body is edited", "changed body", (run) => (run.events[0]!.body += " ")],
  ["an author is edited", "broken chain", (run) => (run.events[0]!.author_id = "usr_0")],
  ["a held lease is granted again", "two holders", (run) => extend(run, [acquired("ann"), acquired("bob")])],
  [
    "a stranger writes under a lease",
    "written past the holder",
    (run) => extend(run, [acquired("ann"), started("bob")]),
  ],
  [
    "a replaced run writes on",
    "written past the fence",
    (run) => extend(run, [acquired("ann"), started("ann"), ended("taken_over"), ["run.finished", {}]]),
  ],
  ["a live lease expires", "expired early", (run) => extend(run, [acquired("ann"), ended("expired")])],
  [
    "a lease is taken by one who did not force it",
    "taken without force",
    (run) => extend(run, [acquired("ann"), ended("taken_over"), acquired("bob")]),
  ],
  ["a branch's last event is cut off", "wrong head", (run) => remove(run, branchesOf(run.events)[0]!.at(-1)!)],
  ["a checkpoint is stale", "wrong projection", (run) => (run.projections.projections![0] += " ")],
  ["a message was never indexed", "wrong projection", (run) => run.projections.passages!.pop()],
  ["a request meets a bug", "unexpected answer", (run) => run.history.surprises.push("500")],
];

/** Whether a history has all that the planted faults start from. */
export function suitsPlanting({ writes, leases, heads }: Evidence["history"]): boolean {
  const hasBatch = (wanted: Outcome) => writes.some(({ outcome, texts }) => outcome === wanted && texts.length > 1);
  const hasLease = leases.some(({ outcome }) => outcome === "acknowledged");
  return hasBatch("acknowledged") && hasBatch("refused") && hasLease && heads.length > 0;
}

function write({ history }: Evidence, wanted: Outcome) {
  return history.writes.find(({ outcome, texts }) => outcome === wanted && texts.length > 1)!;
}

/** The rows of an acknowledged write of several messages. */
function batch(run: Evidence): EventRow[] {
  const { texts } = write(run, "acknowledged");
  return run.events.filter(({ body }) => texts.includes(JSON.parse(body).text));
}

function remove(run: Evidence, event: EventRow): void {
  run.events = run.events.filter((other) => other !== event);
}

function loseLease(run: Evidence): void {
  const { lease_id } = run.history.leases.find(({ outcome }) => outcome === "acknowledged")!;
  run.events = run.events.filter(({ body }) => !body.includes(lease_id));
}

function swapBodies([one, other]: EventRow[]): void {
  [one!.body, other!.body] = [other!.body, one!.body];
}

function storeHalf(run: Evidence): void {
  const inDoubt = write(run, "refused");
  inDoubt.outcome = "unknown";
  say(run, inDoubt.texts[0]!);
}

type Fact = [type: string, body: object];

const acquired = (agent: string): Fact => ["lease.acquired", { agent, lease_id: "lease_0", ttl_seconds: 60 }];
const ended = (reason: string): Fact => ["lease.ended", { reason }];
const started = (agent: string): Fact => ["run.started", { agent }];

function say(run: Evidence, text: string): void {
  extend(run, [["message.user", { text }]]);
}

/** Adds events to a branch, after releasing any lease on it. */
function extend(run: Evidence, facts: Fact[]): void {
  const head = branchesOf(run.events)[0]!.at(-1)!;
  for (const [index, [type, body]] of [ended("released"), ...facts].entries()) {
    const place = { position: head.position + index + 1, epoch: head.epoch + index + 1 };
    run.events.push({ ...head, ...place, type, run_id: "run_0", body: JSON.stringify(body) });
  }
}
