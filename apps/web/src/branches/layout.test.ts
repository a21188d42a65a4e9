import { layOut } from "./layout.ts";

const branch = (name: string, parent: string | null, fork_position: number, head_position: number): any => ({
  branch_id: name,
  parent_branch_id: parent,
  fork_position,
  head_position,
});

test("branches leave from whoever wrote the fork's position, and take the first free column", () => {
  const { stops, lines, columnCount } = layOut([
    branch("main", null, 0, 20),
    branch("a", "main", 5, 8),
    branch("b", "a", 5, 9),
    branch("c", "main", 20, 22),
  ]);

  expect(stops.map((stop) => `${stop.kind} ${stop.branch.branch_id} #${stop.position} column ${stop.column}`)).toEqual([
    "start main #1 column 0",
    "fork main #5 column 0",
    "head a #8 column 1",
    "head b #9 column 2",
    "fork main #20 column 0",
    "head main #20 column 0",
    "head c #22 column 1",
  ]);
  expect(lines.map(({ from, to }) => `${from.row} to ${to.row}`)).toEqual(["1 to 2", "1 to 3", "0 to 5", "4 to 6"]);
  expect(columnCount).toBe(3);
});
