// What the clients did and were told. The checker holds the store's rows against it.

/** A write is `refused` only if no attempt at it can have been committed. */
export type Outcome = "acknowledged" | "refused" | "unknown";

export interface Place {
  branch_id: string;
  position: number;
}

export interface Write {
  writer: string;
  session_id: string;
  /** No text is written twice, so a text names its message, whatever id it was stored under. */
  texts: string[];
  outcome: Outcome;
  /** Where the reply said that each message is. */
  places?: Place[];
}

export interface LeaseRequest {
  lease_id: string;
  branch_id: string;
  agent: string;
  force: boolean;
  outcome: Outcome;
}

export interface Fork {
  branch_id: string;
  outcome: Outcome;
}

export class History {
  /** Each writer's are in the order in which it made them. */
  writes: Write[] = [];
  leases: LeaseRequest[] = [];
  forks: Fork[] = [];
  /** The heads that readers were shown. */
  heads: (Place & { hash: string })[] = [];
  /** Answers that no fault excuses, such as a 500. */
  surprises: string[] = [];
  counts = { acknowledged: 0, refused: 0, spooled: 0, lostReplies: 0, outages: 0 };

  record(write: Write): void {
    this.writes.push(write);
    if (write.outcome !== "unknown") this.counts[write.outcome] += write.texts.length;
  }
}
