import type { History } from "../history.ts";
import type { EventRow, Projections } from "./rows.ts";

/** Everything that the checker judges, as plain data. */
export interface Evidence {
  history: Pick<History, "writes" | "leases" | "forks" | "heads" | "surprises">;
  events: EventRow[];
  /** As the jobs left them, through all the faults. */
  projections: Projections;
  /** After `admin rebuild`. */
  replayed: Projections;
}

export type FindingKind =
  | "lost"
  | "repeated"
  | "misplaced"
  | "reordered"
  | "refused but stored"
  | "half stored"
  | "never written"
  | "read but lost"
  | "gap"
  | "changed body"
  | "broken chain"
  | "two holders"
  | "written past the holder"
  | "written past the fence"
  | "expired early"
  | "taken without force"
  | "wrong head"
  | "wrong projection"
  | "unexpected answer";

export type Findings = Generator<[kind: FindingKind, detail: string]>;
