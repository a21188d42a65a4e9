// What a person does in an editor. A line that they move or indent keeps its author, and one that they type has none.
import { rmSync } from "node:fs";
import { type File, functionText, linesOf, statement, type Workbench, written } from "./code.ts";

type Act = (bench: Workbench, file: File) => void;

const ACTS: Record<string, Act> = {
  addFunction: (bench, file) => bench.insertFunction(file, written(functionText(bench.dice), null)),
  addStatement: (bench, file) => bench.insertStatement(file, written(statement(bench.dice), null)),
  addFile: (bench) => void bench.addFile([1, 2].map(() => written(functionText(bench.dice), null))),
  changeNumber: (bench, file) => bench.changeCall(file, (text) => written([bench.withOtherNumber(text)], null)),
  addComment: (bench, file) => bench.changeCall(file, (text) => written([`${text} // checked`], null)),
  deleteLine: (bench, file) => bench.changeCall(file, () => []),

  typeAnAgentsLineElsewhere(bench, file) {
    const source = bench.dice.chance(70) ? file : bench.dice.pick(bench.files);
    const theirs = linesOf(source).filter(({ by, text }) => by && text.startsWith("  const"));
    if (theirs.length > 0) bench.insertStatement(file, written([bench.dice.pick(theirs).text], null));
  },

  indent({ dice }, file) {
    for (const line of dice.pick(file.blocks)) line.text = line.text.replace(/^ {4}(?! )/, "\t\t");
  },

  moveFunction(bench, file) {
    if (file.blocks.length < 2) return;
    const [block] = file.blocks.splice(bench.dice.between(0, file.blocks.length - 1), 1);
    bench.insertFunction(bench.dice.chance(50) ? file : bench.dice.pick(bench.files), block!);
  },

  renameFile(bench, file) {
    if (file.head.length + file.tail.length > 0) return;
    rmSync(bench.clone.path(file.path));
    file.path = bench.newPath();
  },
};

export function editByHand(bench: Workbench): void {
  bench.dice.pick(Object.values(ACTS))(bench, bench.dice.pick(bench.files));
  bench.save(...bench.files);
}
