/** The positions of a branch's history that one branch wrote, both ends included. */
export interface Segment {
  branch_id: string;
  first: number;
  last: number;
}

interface Lineage {
  branch_id: string;
  /** What it inherits, oldest first. */
  ancestry: Segment[];
  fork_position: number;
  head_position: number;
}

/** Who wrote which part of a branch's history, between two positions. */
export function segmentsOf(branch: Lineage, first = 1, last: number = branch.head_position): Segment[] {
  const own = { branch_id: branch.branch_id, first: branch.fork_position + 1, last: branch.head_position };
  return [...branch.ancestry, own]
    .filter((segment) => segment.last >= first && segment.first <= last && first <= last)
    .map((segment) => ({ ...segment, first: Math.max(segment.first, first), last: Math.min(segment.last, last) }));
}

/** The branch that wrote a position of this branch's history. */
export function writerOf(branch: Lineage, position: number): string | undefined {
  return segmentsOf(branch, position, position)[0]?.branch_id;
}
