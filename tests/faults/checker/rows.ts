// The store's rows, read by SQL. Nothing in this folder imports the product: it knows docs/stored-format.md only.

export type Query = (statement: string) => Promise<any[]>;

export interface EventRow {
  store_id: string;
  session_id: string;
  branch_id: string;
  position: number;
  epoch: number;
  event_id: string;
  type: string;
  version: number;
  run_id: string | null;
  author_id: string;
  occurred_at: Date;
  recorded_at: Date;
  body_digest: string;
  hash: string;
  salt: string;
  body: string;
}

/** By table, each row as JSON text, sorted. */
export type Projections = Record<string, string[]>;

/** Each table with the columns that a replay must reproduce. `generation` counts replays, and so is left out. */
const PROJECTIONS = {
  sessions: "*",
  branches: "*",
  runs: "*",
  projections: "session_id, branch_id, position, indexed_position, compacted_position, md5(checkpoint)",
  checkpoints: "session_id, branch_id, position, md5(checkpoint)",
  run_summaries: "*",
  activity: "*",
  edit_keys: "*",
  passages: "session_id, branch_id, position, start, length, md5(terms::text)",
};

export function readEvents(query: Query): Promise<EventRow[]> {
  return query("select * from events order by session_id, epoch, position");
}

export async function readProjections(query: Query): Promise<Projections> {
  const projections: Projections = {};
  for (const [table, columns] of Object.entries(PROJECTIONS)) {
    const rows = await query(`select to_json(shown)::text as json from (select ${columns} from ${table}) as shown`);
    projections[table] = rows.map((row): string => row.json).sort();
  }
  return projections;
}

export function laggingBranches(query: Query): Promise<unknown[]> {
  return query(`
    select branch_id from branches left join projections using (session_id, branch_id)
    where coalesce(least(position, indexed_position, compacted_position), 0) < head_position`);
}

export function groupBy<T>(items: T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(item);
  }
  return groups;
}

/** Each branch's own events, by position. */
export function branchesOf(events: EventRow[]): EventRow[][] {
  const branches = groupBy(events, (event) => event.branch_id).values();
  return [...branches].map((own) => own.sort((one, other) => one.position - other.position));
}

export function placeOf({ branch_id, position }: { branch_id: string; position: number }): string {
  return `${branch_id} at ${position}`;
}
